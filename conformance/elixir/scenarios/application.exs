defmodule Scenarios.Application do
  use Scenario

  # The block runs in a virtual machine of its own, since it may bring that down. If the machine is still up when
  # the block ends, it is halted without stopping anything.
  defmacrop alone(do: block) do
    quote do: run_alone(unquote(Macro.to_string(block)))
  end

  defp run_alone(code) do
    file = Path.join(System.tmp_dir!(), "conformance-#{System.pid()}-#{fresh_name()}")
    arguments = ["-r", Path.expand("../support/app.exs", __DIR__), "-e", "import App\n#{code}\nSystem.halt(0)"]
    env = [{"TRACE_FILE", file}, {"ERL_CRASH_DUMP_SECONDS", "0"}]
    {_output, status} = System.cmd("elixir", arguments, env: env, stderr_to_stdout: true)
    for [label, value] <- Enum.map(File.stream!(file), &JSON.decode!/1), do: observe(label, value)
    File.rm!(file)
    observe("program failed", status != 0)
  end

  scenario "stopping runs prep_stop, the tree's shutdown and stop, and never spreads" do
    alone do
      launch(:first, :permanent)
      launch(:second, :permanent)
      Application.stop(:second)
      observe("running", running())
    end
  end

  scenario "the system stops applications in the reverse order of their start" do
    alone do
      launch(:first, :permanent)
      launch(:second, :permanent)
      System.stop()
      Process.sleep(:infinity)
    end
  end

  scenario "the death of a temporary application's root stops nothing else" do
    alone do
      launch(:first, :permanent)
      launch(:second, :temporary)
      end_root(:second, :boom)
      observe("running", running())
    end
  end

  scenario "the death of a permanent application's root stops everything, even on normal" do
    alone do
      launch(:first, :temporary)
      launch(:second, :permanent)
      Supervisor.stop(:second, :normal)
      Process.sleep(:infinity)
    end
  end

  scenario "a transient application's root may end with normal" do
    alone do
      launch(:first, :permanent)
      launch(:second, :transient)
      end_root(:second, :normal)
      observe("running", running())
    end
  end

  scenario "any other end of a transient application's root stops everything" do
    alone do
      launch(:first, :temporary)
      launch(:second, :transient)
      Supervisor.stop(:second, :shutdown)
      Process.sleep(:infinity)
    end
  end
end

defmodule Scenarios.DynamicSupervisor do
  use Scenario
  import Tree

  defp pool(options \\ []) do
    trap_exits()
    {:ok, pid} = DynamicSupervisor.start_link(options)
    nickname(pid, :pool)
  end

  defp add(pool, spec) do
    {:ok, pid} = DynamicSupervisor.start_child(pool, spec)
    pid
  end

  defp pids(pool), do: for({_, pid} <- children(pool), do: pid)
  defp active(pool), do: DynamicSupervisor.count_children(pool).active

  scenario "ids are ignored, and children are addressed by pid" do
    pool = pool()
    [first, _second] = for _ <- 1..2, do: add(pool, child(:same))
    for _ <- 1..2, do: observe("terminate_child", DynamicSupervisor.terminate_child(pool, first))
    observe("children", pids(pool))
  end

  scenario "children restart alone, and the fourth restart is fatal" do
    pool = pool()
    bystander = add(pool, child(:bystander))
    add(pool, child(:a))
    for _ <- 1..4, do: end_child(pool, hd(pids(pool) -- [bystander]))
    observe("received", next())
  end

  scenario "a child that needs no restart is forgotten" do
    pool = pool()
    end_child(pool, add(pool, child(:a, restart: :transient)), :normal)
    end_child(pool, add(pool, child(:b, restart: :temporary)), :boom)
    observe("counts", DynamicSupervisor.count_children(pool))
  end

  scenario "a significant child is refused" do
    outcome = DynamicSupervisor.start_child(pool(), child(:a, restart: :transient, significant: true))
    observe("started", match?({:ok, _}, outcome))
  end

  scenario "it comes back empty from its own restart" do
    supervisor = supervise([%{id: :pool, start: {DynamicSupervisor, :start_link, [[]]}, type: :supervisor}])
    add(pid_of(supervisor, :pool), child(:a))
    end_child(supervisor, :pool)
    observe("children", pids(pid_of(supervisor, :pool)))
  end

  scenario "there is no limit on children unless max_children sets one" do
    unlimited = pool()
    for _ <- 1..200, do: add(unlimited, %{id: :quiet, start: {Server, :start_link, []}})
    observe("unlimited", active(unlimited))
    limited = pool(max_children: 1)
    first = add(limited, child(:a))
    observe("when full", DynamicSupervisor.start_child(limited, child(:b)))
    DynamicSupervisor.terminate_child(limited, first)
    observe("with room", DynamicSupervisor.start_child(limited, child(:b)))
  end

  scenario "a restarting child still counts towards max_children" do
    pool = pool(max_children: 1)
    gate = Gate.new()

    GenServer.stop(
      add(pool, child(:a, init: &if(&1 == 2, do: Gate.pass(gate) && {:stop, :broken}, else: {:ok, 0}))),
      :boom
    )

    Gate.reached(gate)
    started = begin(puppet(:starter), fn -> DynamicSupervisor.start_child(pool, child(:b)) end)
    await_mail(pool, 1)
    Gate.open(gate)
    outcome = result(started)
    eventually(fn -> active(pool) == 1 end)
    observe("between attempts", outcome)
  end

  scenario "a failed or ignored start stores nothing and costs no budget" do
    pool = pool(max_restarts: 0, max_children: 1)
    observe("failed", DynamicSupervisor.start_child(pool, child(:a, init: fn _ -> {:stop, :broken} end)))
    observe("ignored", DynamicSupervisor.start_child(pool, child(:b, init: fn _ -> :ignore end)))
    observe("counts", DynamicSupervisor.count_children(pool))
  end

  scenario "starts take turns" do
    pool = pool()
    gate = Gate.new()
    slow = child(:a, init: fn _ -> Gate.pass(gate) && {:ok, observe("init ends", self())} end)
    tell(puppet(:first), fn -> add(pool, slow) end)
    Gate.reached(gate)
    second = begin(puppet(:second), fn -> add(pool, child(:b)) end)
    await_mail(pool, 1)
    Gate.open(gate)
    observe("second", result(second))
  end

  scenario "shutdown signals every child at once, so it takes the longest deadline" do
    pool = pool()

    deaf = fn ->
      trap_exits()
      Process.sleep(:infinity)
    end

    refs =
      for shutdown <- [beat(), 2 * beat(), beat()] do
        pid = add(pool, %{id: :deaf, start: {Task, :start_link, [deaf]}, shutdown: shutdown})
        eventually(fn -> Process.info(pid, :trap_exit) == {:trap_exit, true} end)
        watch(pid)
      end

    observe("stop", timed(fn -> DynamicSupervisor.stop(pool) end))
    observe("reasons", Enum.map(refs, &death/1))
  end
end

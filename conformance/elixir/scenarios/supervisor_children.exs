defmodule Scenarios.SupervisorChildren do
  use Scenario
  import Tree

  scenario "children start one at a time in order, and are listed newest first" do
    slow = fn _ -> Process.sleep(20) && {:ok, observe("init ends", self())} end
    observe("children", children(supervise(for id <- [:a, :b, :c], do: child(id, init: slow))))
  end

  scenario "a duplicate id starts nothing" do
    {:error, {:start_spec, {:duplicate_child_name, id}}} = start_tree([child(:a), child(:b), child(:a)])
    observe("duplicate", id)
  end

  scenario "a failed first start stops earlier children in reverse, and names the child" do
    observe("start", start_tree([child(:a), child(:b), child(:c, init: fn _ -> {:stop, :broken} end), child(:d)]))
  end

  scenario "a child that answers ignore keeps its place, unless it is temporary" do
    ignore = fn _ -> :ignore end

    observe(
      "children",
      children(supervise([child(:a, init: ignore), child(:b, init: ignore, restart: :temporary), child(:c)]))
    )
  end

  scenario "shutdown goes in reverse, waiting for each child" do
    slow = fn -> Process.sleep(20) && observe("terminate ends", self()) end
    observe("stop", Supervisor.stop(supervise(for id <- [:a, :b, :c], do: child(id, terminate: slow))))
  end

  scenario "each child has its own deadline, and is killed when it passes" do
    supervisor = supervise([stubborn(:a, shutdown: beat()), stubborn(:b, shutdown: beat())])
    refs = for {_, pid} <- children(supervisor), do: watch(pid)
    observe("stop", timed(fn -> Supervisor.stop(supervisor) end))
    observe("reasons", Enum.map(refs, &death/1))
  end

  scenario "a worker has 5 s to stop by default" do
    supervisor = supervise([stubborn(:a)])
    observe("stop", timed(fn -> Supervisor.stop(supervisor) end))
  end

  scenario "a supervisor has as long as it needs to stop by default" do
    supervisor = supervise([branch(:inner, [child(:a, terminate: &outlast_defaults/0, shutdown: :infinity)])])
    inner = pid_of(supervisor, :inner)
    observe("inner", timed(fn -> fate(inner, fn -> Supervisor.stop(supervisor) end) end))
  end

  scenario "terminate is skipped by brutal_kill, and by a child that does not trap" do
    supervisor = supervise([child(:a, shutdown: :brutal_kill), child(:b, trap: false)])
    refs = for {_, pid} <- children(supervisor), do: watch(pid)
    Supervisor.stop(supervisor)
    observe("reasons", Enum.map(refs, &death/1))
  end

  scenario "a child that unlinked itself cannot hang shutdown" do
    supervisor = supervise([child(:a, shutdown: :infinity)])
    GenServer.call(pid_of(supervisor, :a), fn n, _ -> {:reply, Process.unlink(supervisor), n} end)
    observe("stop", Supervisor.stop(supervisor))
  end

  scenario "a child that dies during shutdown neither hangs it nor is restarted" do
    gate = Gate.new()

    supervisor =
      supervise([child(:a, shutdown: :infinity), child(:b, terminate: fn -> Gate.pass(gate) end, shutdown: :infinity)])

    a = pid_of(supervisor, :a)
    Process.exit(supervisor, :shutdown)
    Gate.reached(gate)
    kill(a)
    Gate.open(gate)
    observe("received", next())
  end

  scenario "a supervisor stops when its parent ends, even with normal" do
    parent = puppet(:parent)
    supervisor = inside(parent, fn -> supervise([child(:a), child(:b)]) end)
    observe("supervisor", fate(supervisor, fn -> finish(parent, :normal) end))
  end

  scenario "the children of a killed supervisor get killed through their links" do
    supervisor = supervise([child(:a, trap: false), child(:b)])
    refs = for {_, pid} <- children(supervisor), do: watch(pid)
    kill(supervisor)
    observe("reasons", Enum.map(refs, &death/1))
  end

  scenario "terminate_child costs no budget, and keeps all but a temporary child's place" do
    supervisor = supervise([child(:a), child(:b, restart: :temporary)], max_restarts: 0)
    for id <- [:a, :b, :unknown], do: observe("terminate_child", Supervisor.terminate_child(supervisor, id))
    observe("children", children(supervisor))
    observe("counts", Supervisor.count_children(supervisor))
  end

  scenario "restart_child and delete_child work only on a stopped child" do
    supervisor = supervise([child(:a), child(:b)], max_restarts: 0)

    for id <- [:a, :unknown] do
      observe("restart_child", Supervisor.restart_child(supervisor, id))
      observe("delete_child", Supervisor.delete_child(supervisor, id))
    end

    for id <- [:a, :b], do: Supervisor.terminate_child(supervisor, id)
    observe("restart_child", Supervisor.restart_child(supervisor, :a))
    observe("delete_child", Supervisor.delete_child(supervisor, :b))
    observe("children", children(supervisor))
  end

  scenario "start_child appends, so the newcomer stops first" do
    supervisor = supervise([child(:a), child(:b)])
    observe("start_child", Supervisor.start_child(supervisor, child(:c)))
    Supervisor.stop(supervisor)
  end

  scenario "start_child refuses an id that is known" do
    supervisor = supervise([child(:a)])
    observe("running", Supervisor.start_child(supervisor, child(:a)))
    Supervisor.terminate_child(supervisor, :a)
    observe("stopped", Supervisor.start_child(supervisor, child(:a)))
  end

  scenario "an added child is forgotten when its supervisor restarts" do
    supervisor = supervise([branch(:inner, [child(:a)])])
    Supervisor.start_child(pid_of(supervisor, :inner), child(:added))
    end_child(supervisor, :inner)
    observe("children", children(pid_of(supervisor, :inner)))
  end

  scenario "requests to a busy supervisor wait as long as it takes" do
    supervisor = supervise([])
    slow = child(:a, init: fn _ -> {:ok, outlast_defaults()} end)
    gate = Gate.new()
    held = child(:b, init: fn _ -> {:ok, Gate.pass(gate)} end)
    observe("start_child", timed(fn -> Supervisor.start_child(supervisor, slow) end))
    tell(puppet(:starter), fn -> Supervisor.start_child(supervisor, held) end)
    Gate.reached(gate)
    tell(puppet(:opener), fn -> await_mail(supervisor, 1) && outlast_defaults() && Gate.open(gate) end)
    observe("children", timed(fn -> children(supervisor) end))
  end
end

defmodule Scenarios.SupervisorRestarts do
  use Scenario
  import Tree

  scenario "a child is a permanent worker unless it says otherwise" do
    supervisor = supervise([child(:a), branch(:inner, [])])
    observe("counts", Supervisor.count_children(supervisor))
    end_child(supervisor, :a, :normal)
    observe("a", pid_of(supervisor, :a))
  end

  scenario "the restart type and the reason decide whether a child comes back" do
    for restart <- [:permanent, :transient, :temporary], reason <- [:normal, :shutdown, {:shutdown, :done}, :boom] do
      supervisor = supervise([child(restart, restart: restart)])
      end_child(supervisor, restart, reason)
      observe("children", children(supervisor))
    end
  end

  scenario "a restart is an immediate, new process with nothing of the old one" do
    supervisor = supervise([child(:a, init: fn _ -> {:ok, 1} end)])
    {old, friend} = {pid_of(supervisor, :a), puppet(:friend, trap: true)}
    inside(friend, fn -> Process.link(old) end)
    Server.put(old, 2)
    Server.hold(old)
    Server.put(old, 3)
    {elapsed, _} = timed(fn -> kill(old) && forgotten(supervisor, old) end)
    new = pid_of(supervisor, :a)
    observe("restarted", {elapsed, new, Server.get(new), links(new)})
    kill(new)
    forgotten(supervisor, new)
    observe("my mailbox", mailbox())
  end

  scenario "one_for_one restarts only the child that ended" do
    supervisor = supervise(Enum.map([:a, :b, :c], &child/1), strategy: :one_for_one)
    end_child(supervisor, :b)
    observe("children", children(supervisor))
  end

  scenario "rest_for_one stops later children in reverse, then starts them in order" do
    supervisor = supervise(Enum.map([:a, :b, :c, :d], &child/1), strategy: :rest_for_one)
    end_child(supervisor, :b)
    observe("children", children(supervisor))
  end

  scenario "one_for_all stops every survivor in reverse, then starts all in order" do
    supervisor = supervise(Enum.map([:a, :b, :c, :d], &child/1), strategy: :one_for_all)
    end_child(supervisor, :b)
    observe("children", children(supervisor))
  end

  scenario "an exit that needs no restart leaves the siblings alone" do
    specs = [child(:a), child(:b, restart: :transient), child(:c, restart: :temporary), child(:d)]
    supervisor = supervise(specs, strategy: :one_for_all)
    end_child(supervisor, :b, :normal)
    end_child(supervisor, :c, :boom)
    observe("children", children(supervisor))
  end

  scenario "a group restart drops temporary siblings and revives stopped ones" do
    specs = [child(:a), child(:b, restart: :temporary), child(:c, restart: :transient), child(:d)]
    supervisor = supervise(specs, strategy: :one_for_all)
    end_child(supervisor, :c, :normal)
    Supervisor.terminate_child(supervisor, :d)
    end_child(supervisor, :a)
    observe("children", children(supervisor))
  end

  scenario "by default the fourth restart is fatal, whichever children they were" do
    supervisor = supervise([child(:a), child(:b)])
    for id <- [:a, :b, :a, :b], do: end_child(supervisor, id)
    observe("received", next())
  end

  scenario "by default a restart is forgotten after 5 s" do
    supervisor = supervise([child(:a)], max_restarts: 1)
    end_child(supervisor, :a)
    Process.sleep(6_000)
    end_child(supervisor, :a)
    observe("alive after 6 s", Process.alive?(supervisor))
    Process.sleep(beat())
    end_child(supervisor, :a)
    observe("received", next())
  end

  scenario "a group restart costs one" do
    supervisor = supervise(Enum.map([:a, :b, :c], &child/1), strategy: :one_for_all, max_restarts: 1)
    end_child(supervisor, :a)
    observe("alive", Process.alive?(supervisor))
    end_child(supervisor, :a)
    observe("received", next())
  end

  scenario "a budget of 0 allows no restart" do
    supervisor = supervise([child(:a), child(:b)], max_restarts: 0)
    end_child(supervisor, :a)
    observe("received", next())
  end

  scenario "the window counts whole seconds, and includes its edge" do
    observe("alive 2.01 s later, in the window's last second", survives_restarts_apart?(2_010))
    observe("alive 3 s later", survives_restarts_apart?(3_000))
  end

  # A trial that the machine has delayed into another second shows nothing, and is made again.
  defp survives_restarts_apart?(gap) do
    supervisor = supervise([%{id: :a, start: {Agent, :start_link, [fn -> 0 end]}}], max_restarts: 1, max_seconds: 2)
    Process.sleep(1000 - Integer.mod(System.monotonic_time(:millisecond), 1000))
    first = System.monotonic_time(:second)
    end_child(supervisor, :a)
    Process.sleep(gap)
    end_child(supervisor, :a)
    punctual? = System.monotonic_time(:second) == first + div(gap, 1000)
    if punctual?, do: Process.alive?(supervisor), else: survives_restarts_apart?(gap)
  end

  scenario "a supervisor that gives up exits with shutdown, so a transient one stays down" do
    supervisor = supervise([branch(:inner, [child(:a), child(:b)], [max_restarts: 0], restart: :transient)])
    inner = pid_of(supervisor, :inner)
    observe("inner", fate(inner, fn -> end_child(inner, :a) end))
    forgotten(supervisor, inner)
    observe("children", children(supervisor))
  end

  scenario "a permanent supervisor that gives up is started afresh by its own" do
    supervisor = supervise([branch(:inner, [child(:a), child(:b)], max_restarts: 0)])
    inner = pid_of(supervisor, :inner)
    end_child(inner, :a)
    forgotten(supervisor, inner)
    observe("children", children(pid_of(supervisor, :inner)))
  end

  scenario "each failed restart costs budget" do
    supervisor = supervise([child(:a, init: &if(&1 == 1, do: {:ok, 0}, else: {:stop, :broken}))], max_seconds: 60)
    end_child(supervisor, :a)
    observe("received", next())
  end

  scenario "requests are served between failed restarts" do
    gate = Gate.new()
    init = &if(&1 == 2, do: Gate.pass(gate) && {:stop, :broken}, else: {:ok, 0})
    supervisor = supervise([child(:a, init: init)])
    GenServer.stop(pid_of(supervisor, :a), :boom)
    Gate.reached(gate)

    requests =
      for {request, nth} <-
            Enum.with_index([&children/1, &Supervisor.restart_child(&1, :a), &Supervisor.delete_child(&1, :a)], 1) do
        ref = begin(puppet(:asker), fn -> request.(supervisor) end)
        await_mail(supervisor, nth)
        ref
      end

    Gate.open(gate)
    answers = Enum.map(requests, &result/1)
    eventually(fn -> is_pid(pid_of(supervisor, :a)) end)
    observe("between attempts", answers)
    observe("children", children(supervisor))
  end

  scenario "a shutdown gets through between failed restarts" do
    gate = Gate.new()
    init = &if(&1 == 1, do: {:ok, 0}, else: Gate.pass(gate) && {:stop, :broken})
    supervisor = supervise([child(:a), child(:b, init: init)], max_restarts: 1000)
    GenServer.stop(pid_of(supervisor, :b), :boom)
    Gate.reached(gate)
    Process.exit(supervisor, :shutdown)
    await_mail(supervisor, 1)
    Gate.open(gate)
    observe("received", next())
  end

  scenario "a group restart that fails part-way is retried from the child that failed" do
    for strategy <- [:rest_for_one, :one_for_all] do
      flaky = child(:b, init: &if(&1 == 2, do: {:stop, :broken}, else: {:ok, 0}))
      supervisor = supervise([child(:a), flaky, child(:c)], strategy: strategy)
      end_child(supervisor, :a)
      eventually(fn -> is_pid(pid_of(supervisor, :b)) end)
      observe("children", children(supervisor))
    end
  end

  scenario "a significant child ends the supervisor when it ends for good" do
    specs = [
      child(:a),
      child(:b, restart: :transient, significant: true),
      child(:c, restart: :transient, significant: true)
    ]

    supervisor = supervise(specs, auto_shutdown: :any_significant)
    end_child(supervisor, :b, :boom)
    end_child(supervisor, :b, :normal)
    observe("received", next())
  end

  scenario "all_significant waits for the last significant child" do
    specs = [
      child(:a),
      child(:b, restart: :temporary, significant: true),
      child(:c, restart: :transient, significant: true)
    ]

    supervisor = supervise(specs, auto_shutdown: :all_significant)
    end_child(supervisor, :b, :boom)
    observe("children", children(supervisor))
    end_child(supervisor, :c, :normal)
    observe("received", next())
  end

  scenario "significant is invalid for a permanent child, and without auto_shutdown" do
    started? = &match?({:ok, _}, start_tree(&1, &2))
    observe("permanent", started?.([child(:a, significant: true)], auto_shutdown: :any_significant))
    observe("by default", started?.([child(:a, restart: :transient, significant: true)], []))
  end

  scenario "a significant child that the supervisor itself stops does not end it" do
    specs = [
      child(:a),
      child(:b, restart: :temporary, significant: true),
      child(:c, restart: :transient, significant: true)
    ]

    supervisor = supervise(specs, strategy: :one_for_all, auto_shutdown: :any_significant)
    Supervisor.terminate_child(supervisor, :c)
    end_child(supervisor, :a)
    observe("children", children(supervisor))
  end
end

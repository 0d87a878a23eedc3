defmodule Scenarios.Task do
  use Scenario

  defp async(name, fun), do: named(Task.async(fun), name)
  defp named(task, name), do: nickname(task.pid, name) && task
  defp forever, do: Process.sleep(:infinity)

  defp task_supervisor do
    {:ok, pid} = Task.Supervisor.start_link()
    pid
  end

  # The body of a task that ignores a request to stop.
  defp deaf(gate, then) do
    fn ->
      trap_exits()
      Gate.pass(gate)
      then.()
    end
  end

  scenario "async runs in a linked process, and await leaves nothing behind" do
    gate = Gate.new()
    task = async(:task, fn -> Gate.pass(gate) && self() end)
    observe("links", links(self()))
    Gate.open(gate)
    observe("await", Task.await(task))
    death(watch(task.pid))
    observe("mailbox", mailbox())
  end

  scenario "a task's crash kills its owner, and the owner's kills the task" do
    owner = puppet(:owner)
    observe("owner", fate(owner, fn -> tell(owner, fn -> Task.async(fn -> exit(:boom) end) end) end))
    owner = puppet(:owner)
    task = inside(owner, fn -> Task.async(&forever/0) end)
    observe("task", fate(task.pid, fn -> finish(owner, :bang) end))
  end

  scenario "await fails with the reason of a task that crashed" do
    trap_exits()
    observe("await", attempt(fn -> Task.await(Task.async(fn -> raise "broken" end)) end))
  end

  scenario "only the owner may await, and only once" do
    task = Task.async(fn -> 42 end)
    observe("stranger refused", inside(puppet(:stranger), fn -> refused?(fn -> Task.await(task) end) end))
    observe("first", Task.await(task))
    observe("second", attempt(fn -> Task.await(task, 50) end))
  end

  scenario "await gives up after 5 s, spares the task and drops its late result" do
    gate = Gate.new()
    task = Task.async(fn -> Gate.pass(gate) end)
    observe("await", timed(fn -> attempt(fn -> Task.await(task) end) end))
    observe("task", fate(task.pid, fn -> Gate.open(gate) end))
    observe("mailbox", mailbox())
  end

  scenario "yield gives nothing after 5 s, and can be repeated" do
    gate = Gate.new()
    task = Task.async(fn -> Gate.pass(gate) && 42 end)
    observe("first", timed(fn -> Task.yield(task) end))
    Gate.open(gate)
    observe("second", Task.yield(task))
  end

  scenario "yield gives the reason of a task that crashed" do
    trap_exits()
    observe("yield", Task.yield(Task.async(fn -> exit(:boom) end)))
  end

  scenario "shutdown stops a task without harming its owner" do
    for how <- [5_000, :brutal_kill] do
      task = Task.async(&forever/0)
      observe("task", fate(task.pid, fn -> observe("shutdown", Task.shutdown(task, how)) end))
    end
  end

  scenario "shutdown kills a task that is still there after 5 s" do
    gate = Gate.new()
    task = Task.async(deaf(gate, &forever/0))
    Gate.reached(gate)
    observe("task", fate(task.pid, fn -> observe("shutdown", timed(fn -> Task.shutdown(task) end)) end))
  end

  scenario "shutdown returns a result that came first, or raced in" do
    finished = Task.async(fn -> :early end)
    death(watch(finished.pid))
    observe("came first", Task.shutdown(finished))
    gate = Gate.new()
    Gate.open(gate)
    racing = Task.async(deaf(gate, fn -> next() && :last_gasp end))
    Gate.reached(gate)
    observe("raced in", Task.shutdown(racing))
  end

  scenario "await_many keeps the order of its input" do
    gate = Gate.new()
    [_, fast] = tasks = [Task.async(fn -> Gate.pass(gate) && :slow end), Task.async(fn -> :fast end)]
    death(watch(fast.pid))
    Gate.open(gate)
    observe("results", Task.await_many(tasks))
  end

  scenario "await_many has one deadline of 5 s for all" do
    await = fn -> Task.await_many([Task.async(fn -> Process.sleep(beat()) end), Task.async(&forever/0)]) end
    observe("await_many", timed(fn -> attempt(await) end))
  end

  scenario "await_many fails at the first crash" do
    trap_exits()
    tasks = [Task.async(&forever/0), Task.async(fn -> exit(:boom) end)]
    observe("await_many", timed(fn -> attempt(fn -> Task.await_many(tasks) end) end))
  end

  scenario "yield_many reports on each task, and leaves stragglers running" do
    trap_exits()
    gate = Gate.new()
    bodies = [fn -> 1 end, fn -> Gate.pass(gate) && 2 end, fn -> exit(:boom) end]
    [_, straggler, _] = tasks = Enum.map(bodies, &Task.async/1)
    observe("yield_many", timed(fn -> for {_task, outcome} <- Task.yield_many(tasks), do: outcome end))
    Gate.open(gate)
    observe("straggler", Task.await(straggler))
  end

  scenario "a stream is lazy, and keeps the order of its input" do
    gate = Gate.new()

    stream =
      Task.async_stream(
        [:slow, :fast],
        fn
          :slow -> Gate.pass(gate) && observe("done", :slow)
          :fast -> Gate.reached(gate) && observe("done", :fast) && Gate.open(gate) && :fast
        end,
        max_concurrency: 2
      )

    Process.sleep(50)
    observe("consumed by", self())
    observe("results", Enum.to_list(stream))
  end

  scenario "a stream runs no more than max_concurrency items at once" do
    work = fn n -> Process.sleep(beat()) && n end

    observe(
      "results",
      timed(fn -> 1..4 |> Task.async_stream(work, max_concurrency: 2, timeout: :infinity) |> Enum.to_list() end)
    )
  end

  scenario "a stream item has 5 s, and then fails the consumer" do
    observe(
      "stream",
      timed(fn -> attempt(fn -> [1] |> Task.async_stream(fn _ -> forever() end) |> Enum.to_list() end) end)
    )
  end

  scenario "with kill_task, a slow item is killed and the stream goes on" do
    work = &if(&1 == 2, do: forever(), else: &1)
    observe("results", 1..3 |> Task.async_stream(work, timeout: beat(), on_timeout: :kill_task) |> Enum.to_list())
  end

  scenario "a stream stops its leftovers when the consumer quits" do
    gate = Gate.new()
    work = &if(&1 == 1, do: Gate.reached(gate) && 1, else: Gate.pass(gate))
    observe("taken", 1..2 |> Task.async_stream(work, max_concurrency: 2) |> Enum.take(1))
    observe("leftover alive", Process.alive?(Gate.reached(gate)))
  end

  scenario "a supervised task is temporary" do
    supervisor = task_supervisor()
    {:ok, pid} = Task.Supervisor.start_child(supervisor, &forever/0)
    nickname(pid, :task)
    observe("children", Task.Supervisor.children(supervisor))
    kill(pid)
    Tree.forgotten(supervisor, pid)
    observe("children", Task.Supervisor.children(supervisor))
  end

  scenario "a supervised task has 5 s to stop" do
    {supervisor, gate} = {task_supervisor(), Gate.new()}
    {:ok, pid} = Task.Supervisor.start_child(supervisor, deaf(gate, &forever/0))
    Gate.reached(gate)
    observe("task", timed(fn -> fate(pid, fn -> Supervisor.stop(supervisor) end) end))
  end

  scenario "async_nolink sends the result and then DOWN, or only DOWN, and spares the caller" do
    supervisor = task_supervisor()
    %{ref: ref} = named(Task.Supervisor.async_nolink(supervisor, fn -> 42 end), :task)
    observe("received", with({^ref, value} <- next(), do: {:result, value}))
    observe("received", next())
    named(Task.Supervisor.async_nolink(supervisor, fn -> exit(:boom) end), :task)
    observe("received", next())
  end
end

defmodule Scenarios.Sys do
  use Scenario

  defmodule Tally do
    use GenServer
    def init(count), do: {:ok, count}
    def handle_cast({:add, n}, count), do: {:noreply, count + n}
    def handle_call(:total, _from, count), do: {:reply, count, count}
    def code_change(_version, count, extra), do: {:ok, count + extra}
  end

  defp tally do
    {:ok, pid} = GenServer.start(Tally, 0)
    pid
  end

  defp add(tally, numbers), do: for(n <- numbers, do: GenServer.cast(tally, {:add, n}))

  scenario "get_state queues behind the caller's earlier casts" do
    tally = tally()
    add(tally, 1..3)
    observe("state", :sys.get_state(tally))
  end

  scenario "a stuck callback cannot answer, and the request gives up after 5 s" do
    server = Server.start!()
    Server.hold(server)
    observe("get_state", timed(fn -> attempt(fn -> :sys.get_state(server) end) end))
  end

  scenario "a suspended server answers only system requests, and its mail waits in order" do
    server = Server.start!()
    :sys.suspend(server)
    send(server, :first)
    GenServer.cast(server, &{:noreply, observe("cast", &1 + 1)})
    send(server, :third)
    observe("state and mail while suspended", {:sys.get_state(server), mail_count(server)})
    :sys.resume(server)
    observe("state", Server.get(server))
  end

  scenario "suspend and resume are not counted" do
    tally = tally()
    for _ <- 1..2, do: :sys.suspend(tally)
    :sys.resume(tally)
    add(tally, [1])
    observe("after one resume", :sys.get_state(tally))
    :sys.resume(tally)
    :sys.suspend(tally)
    add(tally, [1])
    observe("after a spare resume and one suspend", :sys.get_state(tally))
  end

  scenario "a suspended server still ends with its parent" do
    parent = puppet(:parent)
    {:ok, server} = inside(parent, fn -> Server.start_link(trap: true) end)
    :sys.suspend(server)
    send(server, :never_handled)
    observe("ended", fate(server, fn -> finish(parent, :shutdown) end))
  end

  scenario "a suspended server can be stopped" do
    server = Server.start!()
    :sys.suspend(server)
    observe("stop", GenServer.stop(server))
  end

  scenario "replace_state returns the new state, and a throw fails only the caller" do
    tally = tally()
    observe("replaced", :sys.replace_state(tally, &(&1 + 10)))
    observe("throw fails the caller", refused?(fn -> :sys.replace_state(tally, fn _ -> raise "broken" end) end))
    observe("state", GenServer.call(tally, :total))
  end

  scenario "change_code needs suspension, and keeps the old state if it fails" do
    tally = tally()
    change = &{:sys.change_code(tally, Tally, "old", &1) != :ok, :sys.get_state(tally)}
    observe("running: refused, and state", change.(10))
    :sys.suspend(tally)
    observe("failing: refused, and state", change.("nonsense"))
    observe("suspended: refused, and state", change.(10))
  end

  scenario "the trace shows messages while it is switched on" do
    tally = tally()
    {:ok, screen} = StringIO.open("")
    Process.group_leader(tally, screen)
    add(tally, [9001])
    :sys.trace(tally, true)
    add(tally, [7002])
    :sys.trace(tally, false)
    add(tally, [7003])
    GenServer.call(tally, :total)
    shown = StringIO.flush(screen)
    observe("shown", Enum.filter([9001, 7002, 7003], &(shown =~ "{add,#{&1}}")))
  end

  scenario "statistics count messages while they are switched on" do
    tally = tally()

    counts = fn ->
      with {:ok, [_ | _] = statistics} <- :sys.statistics(tally, :get),
           do: {statistics[:messages_in], statistics[:messages_out]},
           else: (_ -> nil)
    end

    add(tally, [1])
    observe("before", counts.())
    :sys.statistics(tally, true)
    add(tally, [1, 2])
    GenServer.call(tally, :total)
    observe("in and out", counts.())
    :sys.statistics(tally, false)
    observe("after", counts.())
  end

  scenario "the event log keeps the last 10 events while it is switched on" do
    tally = tally()

    logged = fn ->
      {:ok, events} = :sys.log(tally, :get)
      {length(events), for({:in, {_cast, {:add, n}}} <- events, do: n)}
    end

    add(tally, [100])
    :sys.log(tally, true)
    add(tally, 1..8)
    observe("events, and the casts among them", logged.())
    :sys.log(tally, false)
    add(tally, [200])
    observe("after", logged.())
  end

  scenario "a debug hook sees messages until it is removed" do
    tally = tally()

    hook = fn
      nil, {:in, {_cast, {:add, n}}}, _ -> observe("hook saw", n) && nil
      nil, _event, _ -> nil
    end

    add(tally, [1])
    :sys.install(tally, {hook, nil})
    add(tally, [2, 3])
    :sys.remove(tally, hook)
    add(tally, [4])
    observe("state", :sys.get_state(tally))
  end

  scenario "a debug hook that throws is dropped, and the server is unharmed" do
    tally = tally()
    :sys.install(tally, {fn _, {:in, {_cast, {:add, n}}}, _ -> observe("hook saw", n) && raise("broken") end, nil})
    add(tally, [1, 2])
    observe("state", :sys.get_state(tally))
  end
end

defmodule Scenarios.GenServerMessages do
  use Scenario

  defp answer(value), do: fn state, _from -> {:reply, value, state} end
  defp never, do: fn state, _from -> {:noreply, state} end

  defmodule Bare do
    use GenServer
    def init(result), do: result
  end

  defmodule BrokenRegistry do
    def whereis_name(_name), do: raise("broken")
    def send(_name, _message), do: raise("broken")
  end

  scenario "one callback runs at a time, and all kinds of message share one order" do
    server = Server.start!()
    gate = Server.hold(server, &{:noreply, observe("held callback ends", &1)})
    GenServer.cast(server, &{:noreply, observe("cast", &1 + 1)})
    await_mail(server, 1)
    call = begin(puppet(:caller), fn -> GenServer.call(server, fn n, _ -> {:reply, n, observe("call", n + 1)} end) end)
    await_mail(server, 2)
    send(server, :plain)
    GenServer.cast(server, &{:noreply, observe("cast", &1 + 1)})
    Gate.open(gate)
    result(call)
    observe("state", Server.get(server))
  end

  scenario "a call gives up after 5 s, and the server still handles it" do
    server = Server.start!()
    gate = Server.hold(server)
    observe("call", timed(fn -> attempt(fn -> GenServer.call(server, fn n, _ -> {:reply, n, n + 1} end) end) end))
    Gate.open(gate)
    observe("state", Server.get(server))
  end

  scenario "a late reply reaches neither the mailbox nor a later call" do
    server = Server.start!()
    gate = Server.hold(server)
    observe("first", attempt(fn -> GenServer.call(server, answer(:late), 50) end))
    tell(puppet(:opener), fn -> await_mail(server, 2) && Gate.open(gate) end)
    observe("second", GenServer.call(server, answer(:fresh)))
    observe("mailbox", mailbox())
  end

  scenario "a call to a missing server fails at once with noproc" do
    for server <- [dead_pid(), fresh_name()] do
      observe("call", timed(fn -> attempt(fn -> Server.get(server) end) end))
    end
  end

  scenario "running and queued calls fail with the reason of a server that dies, even normal" do
    for reason <- [:normal, :boom] do
      server = Server.start!()
      gate = Gate.new()
      stop = fn state, _ -> Gate.pass(gate) && {:stop, reason, state} end
      running = begin(puppet(:first), fn -> attempt(fn -> GenServer.call(server, stop, :infinity) end) end)
      Gate.reached(gate)
      queued = begin(puppet(:second), fn -> attempt(fn -> GenServer.call(server, answer(1), :infinity) end) end)
      await_mail(server, 1)
      Gate.open(gate)
      observe("running", result(running))
      observe("queued", result(queued))
    end
  end

  scenario "a server cannot call or stop itself, by pid or by name" do
    name = fresh_name()
    server = Server.start!(name: name)

    for target <- [server, name], request <- [&Server.get/1, &GenServer.stop/1] do
      observe("outcome", GenServer.call(server, fn n, _ -> {:reply, attempt(fn -> request.(target) end), n} end))
    end
  end

  scenario "a finished call leaves no monitor or DOWN, and other mail as it was" do
    server = Server.start!()
    me = self()
    send(me, :before)
    observe("reply", GenServer.call(server, fn n, _ -> {:reply, send(me, :during), n} end))
    observe("monitors", self() |> Process.info(:monitors) |> elem(1))
    kill(server)
    observe("mailbox", mailbox())
  end

  scenario "a server is not told that its caller died" do
    server = Server.start!(trap: true)
    {caller, gate} = {puppet(:caller), Gate.new()}
    tell(caller, fn -> GenServer.call(server, fn n, _ -> Gate.pass(gate) && {:reply, n, n + 1} end, :infinity) end)
    Gate.reached(gate)
    kill(caller)
    Gate.open(gate)
    observe("state", Server.get(server))
  end

  scenario "any process may give a deferred reply, and only the first one counts" do
    server = Server.start!()
    helper = puppet(:helper)

    delegate = fn state, from ->
      tell(helper, fn -> for reply <- [:first, :second], do: GenServer.reply(from, reply) end)
      {:noreply, state}
    end

    observe("reply", GenServer.call(server, delegate))
    inside(helper, &self/0)
    observe("next call", GenServer.call(server, answer(:own)))
  end

  scenario "a server goes on serving while a reply is deferred" do
    server = Server.start!()
    gate = Gate.new()
    keep = fn _, from -> Gate.pass(gate) && {:noreply, from} end
    waiting = begin(puppet(:caller), fn -> GenServer.call(server, keep, :infinity) end)
    Gate.reached(gate)
    Gate.open(gate)
    observe("meanwhile", attempt(fn -> GenServer.call(server, never(), 50) end))
    GenServer.cast(server, &{:noreply, GenServer.reply(&1, :at_last)})
    observe("deferred", result(waiting))
  end

  scenario "a cast succeeds whether or not anyone is there" do
    for server <- [dead_pid(), fresh_name(), {:via, Registry, {fresh_name(), :key}}, {:via, BrokenRegistry, :key}] do
      observe("cast", attempt(fn -> Server.put(server, 1) end))
    end
  end

  scenario "continue runs before any queued message" do
    server = Server.start!()
    second = &{:noreply, observe("second continue", &1 + 1)}
    first = &{:noreply, observe("first continue", &1 + 1), {:continue, second}}
    gate = Server.hold(server, &{:noreply, &1, {:continue, first}})
    send(server, :queued)
    Gate.open(gate)
    observe("state", Server.get(server))
  end

  scenario "a continue from init runs after start returns, so it may call its supervisor" do
    name = fresh_name()
    ask = fn _ -> {:noreply, Tree.children(name)} end

    supervisor =
      Tree.supervise([Tree.child(:a, init: fn _ -> {:ok, 0, {:continue, ask}} end), Tree.child(:b)], name: name)

    observe("a saw", Server.get(Tree.pid_of(supervisor, :a)))
  end

  scenario "the idle timeout fires once, unless it is asked for again" do
    gate = Gate.new()
    Gate.open(gate)

    start = fn ->
      Server.start!(init: fn -> {:ok, 0, beat()} end, info: fn _ -> Gate.pass(gate) && {:noreply, 1} end)
    end

    {elapsed, server} = timed(fn -> start.() && Gate.reached(gate) end)
    observe("fired after", elapsed)
    Process.sleep(2 * beat())
    observe("state", Server.get(server))
  end

  scenario "any message clears the idle timeout" do
    server = Server.start!()
    gate = Server.hold(server, &{:noreply, &1, 50})
    send(server, :activity)
    await_mail(server, 1)
    Gate.open(gate)
    outlast_defaults()
    observe("state", Server.get(server))
  end

  scenario "an idle timeout of 0 loses to waiting mail" do
    done = Gate.new()
    server = Server.start!(info: fn _ -> Gate.pass(done) end)
    gate = Server.hold(server, &{:noreply, &1, 0})
    for _ <- 1..2, do: GenServer.cast(server, &{:noreply, observe("cast", &1 + 1), 0})
    await_mail(server, 2)
    Gate.open(gate)
    Gate.reached(done)
  end

  scenario "a call, cast or continue with no handler crashes the server" do
    for provoke <- [&attempt(fn -> GenServer.call(&1, :unknown) end), &GenServer.cast(&1, :unknown)] do
      {:ok, server} = GenServer.start(Bare, {:ok, 0})
      fate(server, fn -> provoke.(server) end)
      observe("crash reports", length(logs()))
    end

    {:ok, server} = GenServer.start(Bare, {:ok, 0, {:continue, :unknown}})
    death(watch(server))
    observe("crash reports", length(logs()))
  end

  scenario "a plain message with no handler is only logged" do
    {:ok, server} = GenServer.start(Bare, {:ok, 5})
    send(server, "stray letter")
    observe("state", :sys.get_state(server))
    observe("logs that mention it", Enum.count(logs(), &(&1 =~ "stray letter")))
  end

  scenario "a callback that returns nonsense crashes the server" do
    server = Server.start!()
    observe("ended", fate(server, fn -> GenServer.cast(server, fn _ -> :nonsense end) end))
  end
end

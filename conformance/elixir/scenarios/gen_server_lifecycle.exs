defmodule Scenarios.GenServerLifecycle do
  use Scenario

  scenario "start waits for init, however long it takes" do
    init = fn ->
      outlast_defaults()
      {:ok, observe("init returns in", self())}
    end

    observe("start", timed(fn -> Server.start(init: init) end))
  end

  scenario "an init that overruns the start timeout is killed, and the starter lives" do
    gate = Gate.new()
    watcher = puppet(:watcher)
    fate = begin(watcher, fn -> gate |> Gate.reached() |> watch() |> death() end)
    observe("start", timed(fn -> Server.start_link(init: fn -> Gate.pass(gate) end, timeout: beat()) end))
    observe("server", result(fate))
  end

  scenario "the name is claimed before init, and a clash never runs init" do
    name = fresh_name()
    init = fn -> {:ok, observe("holder during init", Process.whereis(name))} end
    observe("first", Server.start(name: name, init: init))
    observe("second", Server.start(name: name, init: init))
  end

  scenario "a failed or ignored init skips terminate and leaves nothing behind" do
    trap_exits()
    name = fresh_name()

    for init <- [fn -> {:stop, :boom} end, fn -> raise "broken" end, fn -> :ignore end] do
      observe("start", Server.start_link(name: name, init: init))
      observe("holder, links, mailbox", {Process.whereis(name), links(self()), mailbox()})
    end
  end

  scenario "ignore exits normal, while a failed init takes down a linked starter" do
    starter = puppet(:starter)
    gate = Gate.new()
    started = begin(starter, fn -> Server.start_link(init: fn -> Gate.pass(gate) && :ignore end) end)
    observe("ignored server", fate(Gate.reached(gate), fn -> Gate.open(gate) end))
    observe("start", result(started))
    failing = fn -> Server.start_link(init: fn -> {:stop, :boom} end) end
    observe("starter", fate(starter, fn -> tell(starter, failing) end))
  end

  scenario "terminate runs on a stop result, a crash and an explicit stop" do
    for finish <- [
          &GenServer.cast(&1, fn state -> {:stop, :done, state + 1} end),
          &GenServer.cast(&1, fn _ -> raise "broken" end),
          &GenServer.stop(&1, :asked)
        ] do
      server = Server.start!()
      Server.put(server, 7)
      observe("ended", fate(server, fn -> finish.(server) end))
    end
  end

  scenario "terminate never runs on kill, nor on a signal that is not trapped" do
    observe("killed", kill(Server.start!(trap: true)))
    parent = puppet(:parent)
    {:ok, server} = inside(parent, &Server.start_link/0)
    observe("shut down by its parent", fate(server, fn -> tell(parent, fn -> Process.exit(server, :shutdown) end) end))
  end

  scenario "a trapping server ends with its parent, even on normal, after earlier mail" do
    parent = puppet(:parent)
    {:ok, server} = inside(parent, fn -> Server.start_link(trap: true) end)
    gate = Server.hold(server)
    send(server, :earlier)
    await_mail(server, 1)
    finish(parent, :normal)
    await_mail(server, 2)
    send(server, :later)
    observe("ended", fate(server, fn -> Gate.open(gate) end))
  end

  scenario "a trapping server takes any other EXIT as a plain message" do
    {:ok, server} = Server.start_link(trap: true)
    stranger = puppet(:stranger)
    observe("state", inside(stranger, fn -> Process.exit(server, :boom) && Server.get(server) end))
  end

  scenario "a server started without a link has no parent" do
    server = Server.start!(trap: true)
    Process.exit(server, :shutdown)
    observe("state", Server.get(server))
  end

  scenario "stop with a reply runs terminate, then replies, then exits" do
    server = Server.start!()
    Process.monitor(server)
    observe("reply", GenServer.call(server, fn state, _ -> {:stop, :normal, :goodbye, state} end))
    observe("received", next())
  end

  scenario "a crash in terminate replaces the exit reason" do
    server = Server.start!(terminate: fn -> raise "in terminate" end)
    observe("ended", fate(server, fn -> GenServer.cast(server, &{:stop, :normal, &1}) end))
  end

  scenario "stop says normal, and waits for the death however long it takes" do
    server = Server.start!(terminate: &outlast_defaults/0)
    observe("stop", timed(fn -> GenServer.stop(server) end))
    observe("alive", Process.alive?(server))
  end

  scenario "stop fails for a missing server, another final reason, or its timeout" do
    observe("missing", attempt(fn -> GenServer.stop(dead_pid()) end))
    observe("another reason", attempt(fn -> GenServer.stop(Server.start!(terminate: fn -> exit(:other) end)) end))
    busy = Server.start!()
    Server.hold(busy)
    observe("too slow", attempt(fn -> GenServer.stop(busy, :normal, 50) end))
  end

  scenario "only normal and shutdown reasons end a server without a report" do
    for reason <- [:normal, :shutdown, {:shutdown, :done}, :boom] do
      GenServer.stop(Server.start!(), reason)
      observe("reports", length(logs()))
    end
  end

  defmodule Vault do
    use GenServer
    def init(state), do: {:ok, state}
    def handle_cast({:open, _}, _state), do: raise("jammed")
    def format_status(status), do: update_in(status.state, &%{&1 | code: "hidden"})
  end

  scenario "a crash report gives the name, last message, redacted state and reason" do
    {:ok, vault} = GenServer.start(Vault, %{owner: "alice", code: "s3cret"}, name: :bank_vault)
    fate(vault, fn -> GenServer.cast(vault, {:open, "crowbar"}) end)
    [report] = logs()
    observe("mentions", Enum.filter(~w(bank_vault crowbar alice hidden s3cret jammed), &(report =~ &1)))
  end
end

defmodule Scenarios.Signals do
  use Scenario

  scenario "a sender's messages keep their order, and come before its DOWN" do
    me = self()
    {pid, _ref} = spawn_monitor(fn -> for n <- 1..3, do: send(me, n) end)
    nickname(pid, :sender)
    for _ <- 1..4, do: observe("received", next())
  end

  scenario "a sender's last message comes before its EXIT" do
    trap_exits()
    me = self()

    spawn_link(fn ->
      send(me, :last_words)
      exit(:boom)
    end)
    |> nickname(:sender)

    for _ <- 1..2, do: observe("received", next())
  end

  scenario "send returns without waiting for the receiver's code" do
    gate = Gate.new()
    receiver = puppet(:receiver)

    handled =
      begin(receiver, fn ->
        message = next()
        Gate.pass(gate)
        observe("handled", message)
      end)

    send(receiver, :work)
    observe("send returned in", self())
    Gate.open(gate)
    result(handled)
  end

  scenario "receive takes the oldest match and leaves the rest in order" do
    for n <- 1..6, do: send(self(), n)
    for _ <- 1..2, do: observe("even", receive(do: (n when rem(n, 2) == 0 -> n)))
    observe("left", mailbox())
  end

  scenario "sending to a dead pid is silent, and to an unknown name fails in the sender" do
    dead = dead_pid()
    observe("dead pid refused", refused?(fn -> send(dead, :hello) end))
    observe("unknown name refused", refused?(fn -> send(fresh_name(), :hello) end))
  end

  scenario "a link works in both directions" do
    for victim <- [:linker, :linked] do
      {linker, linked} = {puppet(:linker), puppet(:linked)}
      inside(linker, fn -> Process.link(linked) end)
      {first, second} = if victim == :linker, do: {linker, linked}, else: {linked, linker}
      observe("follows", {second, fate(second, fn -> finish(first, :boom) end)})
    end
  end

  scenario "a pair has at most one link, and nothing links to itself" do
    peer = puppet(:peer)
    Process.link(peer)
    Process.link(peer)
    Process.link(self())
    observe("links", links(self()))
    Process.unlink(peer)
    observe("links after one unlink", {links(self()), links(peer)})
  end

  scenario "spawn_link links before the new process can run" do
    trap_exits()
    nickname(spawn_link(fn -> exit(:at_once) end), :child)
    observe("received", next())
  end

  scenario "a linked child outlives a parent that returns" do
    child = puppet(:child)
    gate = Gate.new()

    parent =
      spawn(fn ->
        Process.link(child)
        Gate.pass(gate)
      end)

    Gate.reached(gate)
    observe("parent", fate(parent, fn -> Gate.open(gate) end))
    eventually(fn -> links(child) == [] end)
    observe("child answers", inside(child, &self/0))
  end

  scenario "any other reason spreads unchanged along a chain of links" do
    for reason <- [:boom, :shutdown, {:shutdown, :done}] do
      [a, b, c] = Enum.map([:a, :b, :c], &puppet/1)
      inside(b, fn -> Process.link(a) && Process.link(c) end)
      observe("far end", fate(c, fn -> finish(a, reason) end))
    end
  end

  scenario "a trapped exit joins the back of the mailbox, even for normal" do
    trap_exits()
    peer = puppet(:peer)
    Process.link(peer)
    send(self(), :earlier)
    finish(peer, :normal)
    await_mail(self(), 2)
    observe("mailbox", mailbox())
  end

  scenario "trapping is off at first, and is read when the signal arrives" do
    {peer, other, target} = {puppet(:peer), puppet(:other), puppet(:target)}
    inside(target, fn -> Process.link(peer) && Process.link(other) end)
    observe("was trapping", inside(target, fn -> Process.flag(:trap_exit, true) end))
    finish(peer, :first)
    await_mail(target, 1)
    observe("trapped", inside(target, &mailbox/0))
    observe("was trapping", inside(target, fn -> Process.flag(:trap_exit, false) end))
    observe("target", fate(target, fn -> finish(other, :second) end))
  end

  scenario "kill cannot be trapped, and others see a killed that can" do
    trap_exits()
    victim = puppet(:victim, trap: true)
    Process.link(victim)
    Process.exit(victim, :kill)
    observe("received", next())
  end

  scenario "a process that ends itself with kill sends an ordinary, trappable kill" do
    trap_exits()
    {source, bystander} = {puppet(:source), puppet(:bystander)}
    Process.link(source)
    inside(bystander, fn -> Process.link(source) end)
    observe("bystander", fate(bystander, fn -> finish(source, :kill) end))
    observe("received", next())
  end

  scenario "an explicit normal is ignored by another process, but ends its own sender" do
    {plain, trapping} = {puppet(:plain), puppet(:trapping, trap: true)}
    for pid <- [plain, trapping], do: Process.exit(pid, :normal)
    for pid <- [plain, trapping], do: observe("mailbox", {pid, inside(pid, &mailbox/0)})
    observe("aimed at itself", fate(plain, fn -> tell(plain, fn -> Process.exit(self(), :normal) end) end))
  end

  scenario "an explicit exit signal needs no link, and names its sender when trapped" do
    {plain, trapping} = {puppet(:plain), puppet(:trapping, trap: true)}
    observe("plain", fate(plain, fn -> Process.exit(plain, :boom) end))
    Process.exit(trapping, :boom)
    observe("trapping", inside(trapping, &mailbox/0))
  end

  scenario "linking to a dead process gives noproc" do
    dead = dead_pid()
    plain = puppet(:plain)

    observe(
      "not trapping",
      case fate(plain, fn -> tell(plain, fn -> Process.link(dead) end) end) do
        {reason, _stack} -> reason
      end
    )

    trap_exits()
    Process.link(dead)
    observe("trapping", next())
  end

  scenario "unlink stops a future exit, and leaves one that is already queued" do
    trap_exits()
    {early, late} = {puppet(:early), puppet(:late)}
    for pid <- [early, late], do: Process.link(pid)
    finish(early, :boom)
    await_mail(self(), 1)
    for pid <- [early, late], do: Process.unlink(pid)
    finish(late, :boom)
    observe("mailbox", mailbox())
  end

  scenario "monitors stack, each with its own reference" do
    target = puppet(:target)
    refs = for _ <- 1..3, do: Process.monitor(target)
    observe("distinct references", refs |> Enum.uniq() |> length())
    Process.exit(target, :boom)
    observe("reasons", Enum.map(refs, &death/1))
    observe("left", mailbox())
  end

  scenario "a monitor is one-way" do
    {watcher, target} = {puppet(:watcher), puppet(:target, trap: true)}
    inside(watcher, fn -> Process.monitor(target) end)
    finish(watcher, :boom)
    observe("target's mailbox", inside(target, &mailbox/0))
  end

  scenario "monitoring a dead process gives noproc, not its real reason" do
    Process.monitor(dead_pid())
    observe("received", next())
  end

  scenario "demonitor stops a future DOWN, and only flush removes a queued one" do
    [future, kept, flushed] = targets = Enum.map([:future, :kept, :flushed], &puppet/1)
    [future_ref, kept_ref, flushed_ref] = Enum.map(targets, &watch/1)
    Process.demonitor(future_ref)
    for pid <- [future, kept, flushed], do: finish(pid, :boom)
    await_mail(self(), 2)
    Process.demonitor(kept_ref)
    Process.demonitor(flushed_ref, [:flush])
    observe("mailbox", mailbox())
  end

  scenario "a name is free by the time that its holder's DOWN or EXIT arrives" do
    trap_exits()
    name = fresh_name()

    for attach <- [&Process.monitor/1, &Process.link/1] do
      holder = puppet(:holder)
      Process.register(holder, name)
      attach.(holder)
      Process.exit(holder, :boom)
      observe("received", next())
      observe("holder", Process.whereis(name))
      observe("reuse refused", refused?(fn -> Process.register(self(), name) end))
      Process.unregister(name)
    end
  end

  scenario "register refuses a taken name, a dead pid and a second name" do
    {name, holder, other, dead} = {fresh_name(), puppet(:holder), puppet(:other), dead_pid()}
    Process.register(holder, name)
    observe("taken name", refused?(fn -> Process.register(other, name) end))
    observe("dead pid", refused?(fn -> Process.register(dead, fresh_name()) end))
    observe("second name", refused?(fn -> Process.register(holder, fresh_name()) end))
    observe("holder", Process.whereis(name))
  end
end

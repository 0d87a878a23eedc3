defmodule Scenarios.Registry do
  use Scenario

  defp registry(keys, options \\ []) do
    name = fresh_name()
    {:ok, _} = Registry.start_link([keys: keys, name: name] ++ options)
    name
  end

  defp register(registry, key, value) do
    with {:ok, _partition} <- Registry.register(registry, key, value), do: :ok
  end

  scenario "a process registers itself under any number of keys" do
    registry = registry(:unique)
    for key <- ["a", "b"], do: observe("register", register(registry, key, key <> "!"))
    observe("keys", Enum.sort(Registry.keys(registry, self())))
    for key <- ["a", "b", "c"], do: observe("lookup", Registry.lookup(registry, key))
    observe("count", Registry.count(registry))
  end

  scenario "a taken unique key names its holder, even to the holder" do
    registry = registry(:unique)
    register(registry, "key", 1)
    observe("another", inside(puppet(:other), fn -> register(registry, "key", 2) end))
    observe("the holder", register(registry, "key", 3))
    observe("lookup", Registry.lookup(registry, "key"))
  end

  scenario "keys compare by value, and strictly" do
    registry = registry(:unique)
    for key <- [["room", 1], %{game: "chess", table: 2}], do: register(registry, key, :found)

    for key <- [["room", 1], ["room", "1"], [1, "room"], %{table: 2, game: "chess"}, %{game: "chess"}] do
      observe("lookup", {key, Registry.lookup(registry, key)})
    end
  end

  scenario "only the owner changes or removes a unique entry" do
    registry = registry(:unique)
    other = puppet(:other)
    register(registry, "key", 1)
    update = fn -> with({new, _old} <- Registry.update_value(registry, "key", &(&1 + 1)), do: new, else: (_ -> nil)) end
    observe("owner updates", update.())
    observe("another updates", inside(other, update))
    inside(other, fn -> Registry.unregister(registry, "key") end)
    observe("lookup", Registry.lookup(registry, "key"))
    Registry.unregister(registry, "key")
    observe("lookup", Registry.lookup(registry, "key"))
  end

  scenario "a via name starts, finds and guards a server" do
    via = {:via, Registry, {registry(:unique), ["room", 1]}}
    observe("first", Server.start(name: via))
    observe("second", Server.start(name: via))
    Server.put(via, 7)
    observe("state", Server.get(via))
  end

  scenario "a duplicate key takes a process twice, and unregister removes both" do
    registry = registry(:duplicate)
    for value <- [1, 2], do: register(registry, "topic", value)
    inside(puppet(:other), fn -> register(registry, "topic", 3) end)
    observe("lookup", List.keysort(Registry.lookup(registry, "topic"), 1))
    observe("keys", Registry.keys(registry, self()))
    Registry.unregister(registry, "topic")
    observe("lookup", Registry.lookup(registry, "topic"))
  end

  scenario "a duplicate registry refuses via names and update_value" do
    registry = registry(:duplicate)
    register(registry, "topic", 1)
    observe("via refused", refused?(fn -> Server.start(name: {:via, Registry, {registry, "topic"}}) end))
    observe("update refused", refused?(fn -> Registry.update_value(registry, "topic", &(&1 + 1)) end))
  end

  scenario "a dead owner is hidden from via at once, and never blocks its key" do
    registry = registry(:unique)
    owner = puppet(:owner)
    inside(owner, fn -> for key <- ["reused", "left"], do: register(registry, key, 1) end)
    kill(owner)
    observe("via", GenServer.whereis({:via, Registry, {registry, "left"}}))
    observe("register", register(registry, "reused", 2))
    eventually(fn -> Registry.count(registry) == 1 end)
    for key <- ["reused", "left"], do: observe("lookup", Registry.lookup(registry, key))
  end

  scenario "an owner is linked to the registry until its last key goes" do
    registry = registry(:unique)
    owner = puppet(:owner)
    inside(owner, fn -> for key <- ["a", "b"], do: register(registry, key, 1) end)

    for key <- ["a", "b"] do
      observe("links", length(links(owner)))
      inside(owner, fn -> Registry.unregister(registry, key) end)
    end

    observe("links", length(links(owner)))
  end

  scenario "a registry's crash kills the owners that do not trap" do
    registry = registry(:unique)
    {plain, trapping} = {puppet(:plain), puppet(:trapping, trap: true)}
    for {owner, key} <- [{plain, "a"}, {trapping, "b"}], do: inside(owner, fn -> register(registry, key, 1) end)
    trap_exits()
    [keeper] = links(plain)
    nickname(keeper, :registry)
    observe("plain", fate(plain, fn -> Process.exit(keeper, :kill) end))
    await_mail(trapping, 1)
    observe("trapping", inside(trapping, &mailbox/0))
  end

  scenario "dispatch runs in the caller, and not at all without entries" do
    registry = registry(:duplicate)
    for value <- [1, 2], do: inside(puppet(:member), fn -> register(registry, "topic", value) end)

    for key <- ["topic", "empty"] do
      Registry.dispatch(registry, key, &observe("dispatched", {key, self(), List.keysort(&1, 1)}))
    end
  end

  scenario "listeners hear register and unregister, but not a crash" do
    listener = fresh_name()
    Process.register(self(), listener)
    registry = registry(:unique, listeners: [listener])
    owner = puppet(:owner)

    inside(owner, fn ->
      for key <- ["a", "b"], do: register(registry, key, 1)
      Registry.unregister(registry, "a")
    end)

    kill(owner)
    eventually(fn -> Registry.count(registry) == 0 end)
    observe("heard", for(event <- mailbox(), do: Tuple.delete_at(event, 1)))
  end
end

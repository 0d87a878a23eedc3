# The work of features.ts on real Elixir/OTP: elixir features.exs FEATURE SIZE
# The feature runs twice and the second run counts, but for the two that measure resident memory.

defmodule Counter do
  use GenServer
  def start_link(opts), do: GenServer.start_link(__MODULE__, 0, opts)
  def init(count), do: {:ok, count}
  def handle_call(:next, _from, count), do: {:reply, count + 1, count + 1}
end

defmodule Store do
  use GenServer
  def init(size), do: {:ok, Map.new(0..(size - 1), &{&1, 0})}
  def handle_call({:bump, key}, _from, store), do: {:reply, true, Map.update!(store, key, &(&1 + 1))}
end

defmodule Door do
  def callback_mode, do: :handle_event_function
  def init(_), do: {:ok, :shut, 0}

  def handle_event({:call, from}, :toggle, state, passed) do
    next = if state == :shut, do: :open, else: :shut
    {:next_state, next, passed, [{:reply, from, passed}, {:state_timeout, 2_000, :jammed}]}
  end

  def handle_event(:cast, :pass, :shut, _), do: {:keep_state_and_data, :postpone}
  def handle_event(:cast, :pass, :open, passed), do: {:keep_state, passed + 1}
  def handle_event(:state_timeout, :jammed, _, _), do: :keep_state_and_data
end

defmodule Subscriber do
  use GenServer
  def start_link(topics), do: GenServer.start_link(__MODULE__, topics)

  def init(topics) do
    {:ok, _} = Registry.register(topics, "news", nil)
    {:ok, 0}
  end

  def handle_call(:heard, _from, heard), do: {:reply, heard, heard}
  def handle_info(_, heard), do: {:noreply, heard + 1}
end

defmodule Features do
  def run(handler, size) when handler in ["effect_handler", "generator_handler"] do
    {:ok, server} = Counter.start_link([])
    rate(size, fn -> Enum.each(1..size, fn i -> ^i = GenServer.call(server, :next) end) end)
  end

  def run("large_state", size) do
    {:ok, store} = GenServer.start_link(Store, size)
    rate(200_000, fn -> Enum.each(0..199_999, &GenServer.call(store, {:bump, rem(&1 * 7919, size)})) end)
  end

  def run("selective_receive", size) do
    Enum.each(1..size, &send(self(), &1))

    measurement =
      rate(200, fn ->
        for _ <- 1..200 do
          send(self(), :done)
          receive do: (:done -> :ok)
        end
      end)

    Enum.each(1..size, fn i -> receive do: (^i -> :ok) end)
    measurement
  end

  def run("task", size), do: rate(size, fn -> Enum.each(1..size, fn i -> ^i = Task.await(Task.async(fn -> i end)) end) end)

  def run("task_stream", size) do
    rate(size, fn -> ^size = 1..size |> Task.async_stream(& &1, max_concurrency: 8) |> Enum.count() end)
  end

  def run("state_machine", size) do
    {:ok, door} = :gen_statem.start_link(Door, nil, [])
    rate(size, fn -> Enum.each(1..size, fn _ -> :gen_statem.call(door, :toggle) end) end)
  end

  def run("postponed", size) do
    {:ok, door} = :gen_statem.start_link(Door, nil, [])

    rate(size, fn ->
      Enum.each(1..size, fn _ -> :gen_statem.cast(door, :pass) end)
      :gen_statem.call(door, :toggle)
      ^size = :gen_statem.call(door, :toggle)
    end)
  end

  def run("dispatch", size) do
    topics = start_registry(:duplicate)
    {:ok, supervisor} = DynamicSupervisor.start_link([])
    {:ok, last} = Enum.reduce(1..size, nil, fn _, _ -> DynamicSupervisor.start_child(supervisor, {Subscriber, topics}) end)

    rate(size * 20, fn ->
      for round <- 1..20 do
        Registry.dispatch(topics, "news", fn entries -> for {pid, _} <- entries, do: send(pid, round) end)
        ^round = GenServer.call(last, :heard)
      end
    end)
  end

  def run("idle_servers", size) do
    names = start_registry(:unique)
    {:ok, supervisor} = DynamicSupervisor.start_link([])
    Enum.each(1..size, &DynamicSupervisor.start_child(supervisor, {Counter, name: {:via, Registry, {names, "game-#{&1}"}}}))
    report(resident())
  end

  def run("idle_processes", size) do
    Enum.each(1..size, fn _ -> spawn_link(fn -> receive do: (_ -> :ok) end) end)
    report(resident())
  end

  def report({value, unit}) do
    IO.puts(~s({"workload":"#{hd(System.argv())}","value":#{value},"unit":"#{unit}"}))
    System.halt(0)
  end

  defp start_registry(keys) do
    name = :"registry#{System.unique_integer([:positive])}"
    {:ok, _} = Registry.start_link(keys: keys, name: name)
    name
  end

  defp resident do
    [_, kilobytes] = Regex.run(~r/VmRSS:\s+(\d+)/, File.read!("/proc/self/status"))
    {String.to_integer(kilobytes) * 1024, "bytes"}
  end

  defp rate(count, work) do
    {micros, _} = :timer.tc(work)
    {round(count * 1.0e6 / micros), "ops/s"}
  end
end

:logger.set_primary_config(:level, :none)

[name, size] = System.argv()
Features.run(name, String.to_integer(size))
Features.report(Features.run(name, String.to_integer(size)))

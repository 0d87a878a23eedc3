defmodule Trace do
  @moduledoc """
  Collects what one scenario observes.

  The collector is the scenario's group leader, so every process that the scenario spawns can find it. Each request
  is a call, so the trace keeps the causal order of events in different processes.
  """
  use GenServer

  @patience 40_000

  def record(scenario) do
    {:ok, collector} = GenServer.start(__MODULE__, nil)

    {pid, ref} =
      spawn_monitor(fn ->
        Process.group_leader(self(), collector)
        nickname(self(), :me)
        scenario.()
        exit({:finished, request(:events)})
      end)

    receive do
      {:DOWN, ^ref, _, ^pid, {:finished, events}} -> {:ok, events}
      {:DOWN, ^ref, _, ^pid, reason} -> {:error, reason, GenServer.call(collector, :events)}
    after
      @patience -> {:error, :timeout, GenServer.call(collector, :events)}
    end
  end

  @doc "Adds an event to the trace, and returns the value."
  def observe(label, value) do
    request({:observe, label, value})
    value
  end

  @doc "Says how the trace writes `pid`. The second process to take the name `a` is written `<a 2>`."
  def nickname(pid, name) do
    request({:nickname, pid, name})
    pid
  end

  @doc "Takes the text of the warnings and errors that the scenario's processes have logged."
  def logs, do: request(:logs)

  def capture_logs do
    :logger.remove_handler(:default)
    :logger.add_handler(:trace, __MODULE__, %{level: :warning})
  end

  @doc false
  def log(%{meta: %{gl: collector}} = event, _config) do
    if :proc_lib.translate_initial_call(collector) == {__MODULE__, :init, 1} do
      text = event |> Logger.Formatter.format_event(:infinity) |> IO.chardata_to_string()
      GenServer.call(collector, {:log, text}, :infinity)
    end
  end

  defp request(request), do: GenServer.call(Process.group_leader(), request, :infinity)

  @impl true
  def init(nil), do: {:ok, %{events: [], names: %{}, logs: []}}

  @impl true
  def handle_call({:observe, label, value}, _from, trace) do
    {:reply, :ok, update_in(trace.events, &[{label, value} | &1])}
  end

  def handle_call({:nickname, pid, name}, _from, trace) do
    earlier = Enum.count(trace.names, fn {_pid, {other, _}} -> other == name end)
    {:reply, :ok, put_in(trace.names[pid], {name, earlier + 1})}
  end

  def handle_call({:log, text}, _from, trace), do: {:reply, :ok, update_in(trace.logs, &[text | &1])}
  def handle_call(:logs, _from, trace), do: {:reply, Enum.reverse(trace.logs), %{trace | logs: []}}
  def handle_call(:events, _from, trace), do: {:reply, trace.events |> Enum.reverse() |> plain(trace.names), trace}

  # Terms become JSON. What is dropped is the wording of errors: stack traces, references, the description of a
  # failed call, and the tags and values that the port keeps in an error's class and message.
  defp plain(pid, names) when is_pid(pid) do
    case names[pid] do
      nil -> "<pid>"
      {name, 1} -> "<#{name}>"
      {name, nth} -> "<#{name} #{nth}>"
    end
  end

  defp plain({:DOWN, _ref, :process, pid, reason}, names), do: plain({:DOWN, pid, reason}, names)
  defp plain({:bad_return_value, _value}, _names), do: :bad_return_value
  defp plain({:failed_to_start_child, id, reason}, names), do: plain({id, reason}, names)
  defp plain({%RuntimeError{message: message}, [_ | _]}, _names), do: ["raised", message]

  defp plain({reason, {module, function, args}}, names) when is_atom(module) and is_atom(function) and is_list(args),
    do: plain(reason, names)

  defp plain(tuple, names) when is_tuple(tuple), do: tuple |> Tuple.to_list() |> plain(names)
  defp plain(list, names) when is_list(list), do: Enum.map(list, &plain(&1, names))
  defp plain(%{} = map, names) when not is_struct(map), do: Map.new(map, fn {key, v} -> {key, plain(v, names)} end)
  defp plain(value, _names) when is_atom(value) or is_number(value) or is_binary(value), do: value
  defp plain(other, _names), do: inspect(other)
end

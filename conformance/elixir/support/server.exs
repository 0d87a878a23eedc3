defmodule Server do
  @moduledoc """
  A GenServer whose callbacks come from the scenario. It traces its plain messages and its `terminate`.

  Options: `:as` (its nickname), `:trap`, `:init`, `:info`, `:terminate`, and those of `GenServer.start/3`.
  """
  use GenServer
  import Trace

  def start(options \\ []), do: GenServer.start(__MODULE__, options, Keyword.take(options, [:name, :timeout]))
  def start_link(options \\ []), do: GenServer.start_link(__MODULE__, options, Keyword.take(options, [:name, :timeout]))

  def start!(options \\ []) do
    {:ok, pid} = start(options)
    pid
  end

  def get(server), do: GenServer.call(server, fn state, _from -> {:reply, state, state} end)
  def put(server, state), do: GenServer.cast(server, fn _ -> {:noreply, state} end)

  @doc "Keeps the server inside a callback until the returned gate opens; the callback then ends with `then`."
  def hold(server, then \\ &{:noreply, &1}) do
    gate = Gate.new()

    GenServer.cast(server, fn state ->
      Gate.pass(gate)
      then.(state)
    end)

    Gate.reached(gate)
    gate
  end

  @impl true
  def init(options) do
    nickname(self(), options[:as] || :server)
    Process.put(:options, options)
    Process.flag(:trap_exit, options[:trap] == true)
    if options[:init], do: options[:init].(), else: {:ok, 0}
  end

  @impl true
  def handle_call(fun, from, state), do: fun.(state, from)

  @impl true
  def handle_cast(fun, state), do: fun.(state)

  @impl true
  def handle_continue(fun, state), do: fun.(state)

  @impl true
  def handle_info(message, state) do
    observe("info", message)
    if info = Process.get(:options)[:info], do: info.(message), else: {:noreply, state}
  end

  @impl true
  def terminate(reason, state) do
    observe("terminate", {self(), reason, state})
    if terminate = Process.get(:options)[:terminate], do: terminate.()
  end
end

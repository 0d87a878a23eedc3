defmodule Gate do
  @moduledoc "Holds processes at a chosen point, without leaving anything in a mailbox."
  use GenServer

  def new do
    {:ok, gate} = GenServer.start(__MODULE__, nil)
    gate
  end

  @doc "Waits until the gate is open."
  def pass(gate), do: GenServer.call(gate, :pass, :infinity)

  @doc "Waits until a process has come to the gate, and returns the first that did."
  def reached(gate), do: GenServer.call(gate, :reached, :infinity)

  def open(gate), do: GenServer.call(gate, :open, :infinity)

  @impl true
  def init(nil), do: {:ok, %{open: false, first: nil, passing: [], watching: []}}

  @impl true
  def handle_call(:pass, {pid, _} = from, gate),
    do: answer(%{gate | first: gate.first || pid, passing: [from | gate.passing]})

  def handle_call(:reached, from, gate), do: answer(%{gate | watching: [from | gate.watching]})

  def handle_call(:open, from, gate), do: answer(%{gate | open: true, passing: [from | gate.passing]})

  defp answer(%{open: true, passing: [from | rest]} = gate) do
    GenServer.reply(from, :ok)
    answer(%{gate | passing: rest})
  end

  defp answer(%{first: first, watching: [from | rest]} = gate) when is_pid(first) do
    GenServer.reply(from, first)
    answer(%{gate | watching: rest})
  end

  defp answer(gate), do: {:noreply, gate}
end

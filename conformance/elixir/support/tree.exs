defmodule Tree do
  @moduledoc "Children that trace their start and their stop, and ways to look at their supervisor."
  import Scenario
  import Trace

  @doc """
  A child that traps exits. `:init` is given the number of this attempt to start; `:terminate` runs as it stops.
  Other options go into the child specification.
  """
  def child(id, options \\ []) do
    {hooks, spec} = Keyword.split(options, [:init, :terminate, :trap])
    attempts = :atomics.new(1, [])

    init = fn ->
      observe("init", self())
      if hooks[:init], do: hooks[:init].(:atomics.add_get(attempts, 1, 1)), else: {:ok, 0}
    end

    server = [as: id, init: init, terminate: hooks[:terminate], trap: Keyword.get(hooks, :trap, true)]
    Map.merge(%{id: id, start: {Server, :start_link, [server]}}, Map.new(spec))
  end

  @doc "A child that never finishes stopping."
  def stubborn(id, options \\ []), do: child(id, [terminate: fn -> Process.sleep(:infinity) end] ++ options)

  @doc "A supervisor as a child of another."
  def branch(id, children, options \\ [], spec \\ []) do
    start = [children, Keyword.put_new(options, :strategy, :one_for_one)]
    Map.merge(%{id: id, start: {Supervisor, :start_link, start}, type: :supervisor}, Map.new(spec))
  end

  @doc "Starts a supervisor linked to the scenario, which traps exits from here on."
  def start_tree(children, options \\ []) do
    trap_exits()

    with {:ok, pid} <- Supervisor.start_link(children, Keyword.put_new(options, :strategy, :one_for_one)) do
      {:ok, nickname(pid, :supervisor)}
    end
  end

  def supervise(children, options \\ []) do
    {:ok, pid} = start_tree(children, options)
    pid
  end

  def children(supervisor), do: for({id, pid, _, _} <- Supervisor.which_children(supervisor), do: {id, pid})
  def pid_of(supervisor, id), do: supervisor |> children() |> List.keyfind!(id, 0) |> elem(1)

  @doc "Ends a child, and waits until its supervisor has dealt with that or has died of it."
  def end_child(supervisor, child, reason \\ :boom)

  def end_child(supervisor, pid, reason) when is_pid(pid) do
    GenServer.stop(pid, reason)
    forgotten(supervisor, pid)
  end

  def end_child(supervisor, id, reason), do: end_child(supervisor, pid_of(supervisor, id), reason)

  def forgotten(supervisor, pid) do
    eventually(fn -> attempt(fn -> List.keymember?(children(supervisor), pid, 1) end) != true end)
  end
end

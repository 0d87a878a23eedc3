defmodule App do
  @moduledoc """
  An application with one child, for the scenarios that need a virtual machine of their own.

  Events go to a file, because the machine may be halting as they happen.
  """
  use Application

  def launch(name, type) do
    :ok = :application.load({:application, name, mod: {__MODULE__, name}})
    :ok = Application.start(name, type)
  end

  @doc "Ends the application's root supervisor, and waits until the application is no longer running."
  def end_root(name, reason) do
    Supervisor.stop(name, reason)
    await_end(name)
  end

  def running, do: for({name, _, _} <- Application.started_applications(), name in [:first, :second], do: name)

  def observe(label, value) do
    File.write!(System.fetch_env!("TRACE_FILE"), [JSON.encode!([label, value]), "\n"], [:append, :raw])
  end

  defp await_end(name), do: if(name in running(), do: Process.sleep(1) && await_end(name))

  defmodule Child do
    use GenServer
    def start_link(name), do: GenServer.start_link(__MODULE__, name)

    def init(name) do
      Process.flag(:trap_exit, true)
      App.observe("child starts", name)
      {:ok, name}
    end

    def terminate(_reason, name), do: App.observe("child stops", name)
  end

  @impl true
  def start(_type, name) do
    {:ok, root} = Supervisor.start_link([{Child, name}], strategy: :one_for_one, name: name)
    {:ok, root, name}
  end

  @impl true
  def prep_stop(name), do: observe("prep_stop", name) && name

  @impl true
  def stop(name), do: observe("stop", name)
end

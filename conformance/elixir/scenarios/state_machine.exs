defmodule Scenarios.StateMachine do
  use Scenario

  defmodule Machine do
    @moduledoc "Traces each event with the state that it meets, then asks the scenario what to do."
    @behaviour :gen_statem

    def callback_mode,
      do: if(Process.get(:enter), do: [:handle_event_function, :state_enter], else: :handle_event_function)

    def init({handle, enter}) do
      Process.put(:handle, handle)
      Process.put(:enter, enter)
      {:ok, :a, 0}
    end

    def handle_event(:enter, from, state, _data) do
      observe("enter", {from, state})
      Process.get(:enter).(state)
    end

    def handle_event({:call, from}, fun, _state, _data), do: fun.(from)

    def handle_event(type, content, state, _data) do
      observe("event", {state, kind(type), content})
      Process.get(:handle).({state, content})
    end

    def terminate(reason, state, _data) do
      if gate = Process.get(:terminate_gate), do: Gate.pass(gate)
      observe("terminate", {if(reason == :normal, do: :normal, else: :crash), state})
    end

    defp kind({:timeout, _name}), do: :named_timeout
    defp kind(:timeout), do: :event_timeout
    defp kind(type), do: type
  end

  defp machine(handle, enter \\ nil) do
    {:ok, pid} = :gen_statem.start(Machine, {handle, enter}, [])
    pid
  end

  # The events are all queued before the machine takes the first.
  defp feed(machine, events) do
    :sys.suspend(machine)
    for event <- events, do: :gen_statem.cast(machine, event)
    :sys.resume(machine)
    machine
  end

  defp state(machine), do: machine |> :sys.get_state() |> elem(0)
  defp keep(actions), do: {:keep_state_and_data, actions}

  scenario "postponed events replay oldest first, when the state changes and not the data" do
    machine =
      machine(fn
        {:a, :new_data} -> {:keep_state, 1}
        {:a, :same_state} -> {:next_state, :a, 2}
        {:a, :go} -> {:next_state, :b, 3}
        {:a, _} -> keep([:postpone])
        {:b, _} -> keep([])
      end)

    observe("state", machine |> feed([:first, :second, :new_data, :same_state, :go]) |> state())
  end

  scenario "inserted events come first, then replayed ones, then the mailbox" do
    machine =
      machine(fn
        {:a, :postponed} -> keep([:postpone])
        {:a, :go} -> {:next_state, :b, 0, [{:next_event, :internal, :one}, {:next_event, :internal, :two}]}
        {:b, _} -> keep([])
      end)

    observe("state", machine |> feed([:postponed, :go, :queued]) |> state())
  end

  scenario "each kind of timeout fires if it is left alone" do
    for timeout <- [:timeout, :state_timeout, {:timeout, :named}] do
      machine =
        machine(fn
          {:a, :arm} -> keep([{timeout, beat(), :ring}])
          {:a, :ring} -> :stop
        end)

      observe("ended", timed(fn -> fate(machine, fn -> feed(machine, [:arm]) end) end))
    end
  end

  scenario "any event cancels the event timeout, but not the state timeout" do
    machine =
      machine(fn
        {:a, :arm} -> keep([{:timeout, 10, :idle}, {:state_timeout, beat(), :ring}])
        {:a, :ring} -> :stop
        _ -> keep([])
      end)

    fate(machine, fn -> feed(machine, [:arm, :activity]) end)
  end

  scenario "a change of state cancels the state timeout, but not a named one" do
    machine =
      machine(fn
        {:a, :arm} -> keep([{:state_timeout, beat(), :stale}, {{:timeout, :named}, 2 * beat(), :ring}])
        {:a, :go} -> {:next_state, :b, 0}
        _ -> :stop
      end)

    fate(machine, fn -> feed(machine, [:arm, :go]) end)
  end

  scenario "arming a timeout again replaces it, and other names are left alone" do
    machine =
      machine(fn
        {:a, :arm} -> keep([{{:timeout, :x}, beat(), :replaced}, {{:timeout, :y}, beat(), :other}])
        {:a, :again} -> keep([{{:timeout, :x}, 2 * beat(), :ring}])
        {:a, :ring} -> :stop
        _ -> keep([])
      end)

    fate(machine, fn -> feed(machine, [:arm, :again]) end)
  end

  scenario "a cancelled timeout is never seen, even if it was already due" do
    machine =
      machine(fn
        {:a, :arm} -> keep([{{:timeout, :x}, 10, :stale}])
        {:a, :cancel} -> Process.sleep(100) && keep([{{:timeout, :x}, :cancel}, {:state_timeout, 100, :ring}])
        _ -> :stop
      end)

    fate(machine, fn -> feed(machine, [:arm, :cancel]) end)
  end

  scenario "a timeout of 0 fires before new mail" do
    for timeout <- [:timeout, :state_timeout, {:timeout, :named}] do
      machine =
        machine(fn
          {:a, :arm} -> keep([{timeout, 0, :ring}])
          _ -> keep([])
        end)

      machine |> feed([:arm, :queued]) |> state()
    end
  end

  scenario "enter runs for the first state, each change and a repeat" do
    handle = fn
      {_, :stay} -> {:next_state, :a, 1}
      {_, :go} -> {:next_state, :b, 0}
      {_, :repeat} -> :repeat_state_and_data
    end

    observe("state", handle |> machine(fn _ -> keep([]) end) |> feed([:stay, :go, :repeat]) |> state())
  end

  scenario "enter may set a timeout" do
    machine =
      machine(
        fn {_, event} -> if event == :go, do: {:next_state, :b, 0}, else: :stop end,
        &keep(if(&1 == :b, do: [{:state_timeout, 10, :ring}], else: []))
      )

    fate(machine, fn -> feed(machine, [:go]) end)
  end

  scenario "enter may not change the state, postpone or insert an event" do
    for illegal <- [{:next_state, :c, 0}, keep([:postpone]), keep([{:next_event, :internal, :extra}])] do
      enter = fn
        :a -> keep([])
        :b -> illegal
      end

      machine = machine(fn _ -> {:next_state, :b, 0} end, enter)
      fate(machine, fn -> feed(machine, [:go]) end)
    end
  end

  scenario "a call waits as long as it takes" do
    slow = fn from -> outlast_defaults() && keep([{:reply, from, :at_last}]) end
    observe("call", timed(fn -> :gen_statem.call(machine(nil), slow) end))
  end

  scenario "stop with a reply replies before terminate" do
    {machine, gate} = {machine(nil), Gate.new()}

    stop = fn from ->
      Process.put(:terminate_gate, gate)
      {:stop_and_reply, :normal, [{:reply, from, :goodbye}]}
    end

    observe("reply", :gen_statem.call(machine, stop))
    observe("ended", fate(machine, fn -> Gate.open(gate) end))
  end
end

defmodule Scenarios.Agent do
  use Scenario

  defp agent(state) do
    {:ok, pid} = Agent.start(fn -> state end)
    nickname(pid, :agent)
  end

  scenario "functions run inside the agent" do
    agent = agent(1)
    observe("get", Agent.get(agent, &{self(), &1}))
    observe("get_and_update", Agent.get_and_update(agent, &{self(), &1 + 1}))
    observe("state", Agent.get(agent, & &1))
  end

  scenario "update waits, cast does not, and functions take turns" do
    {agent, gate} = {agent([]), Gate.new()}
    observe("cast returned", Agent.cast(agent, &(Gate.pass(gate) && observe("cast ran", &1 ++ [:cast]))))
    Gate.reached(gate)
    tell(puppet(:opener), fn -> await_mail(agent, 1) && Gate.open(gate) end)
    observe("update returned", Agent.update(agent, &observe("update ran", &1 ++ [:update])))
  end

  scenario "a function that throws, even in get, crashes the agent and fails the caller" do
    agent = agent(1)
    get = fn -> Agent.get(agent, fn _ -> raise "broken" end) end
    observe("agent", fate(agent, fn -> observe("get", attempt(get)) end))
  end

  scenario "get_and_update stops the agent unless it is given a pair" do
    agent = agent(1)
    observe("agent", fate(agent, fn -> attempt(fn -> Agent.get_and_update(agent, fn _ -> :nonsense end) end) end))
  end
end

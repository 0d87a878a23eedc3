defmodule Scenarios.ProcessGroups do
  use Scenario

  defp scope do
    name = fresh_name()
    {:ok, _} = :pg.start_link(name)
    name
  end

  scenario "a group exists only while it has members" do
    scope = scope()
    look = fn -> observe("groups and members", {:pg.which_groups(scope), :pg.get_members(scope, "room")}) end
    look.()
    :pg.join(scope, "room", self())
    look.()
    :pg.leave(scope, "room", self())
    look.()
  end

  scenario "scopes are independent" do
    {one, other} = {scope(), scope()}
    :pg.join(one, "room", self())
    for scope <- [one, other], do: observe("members", :pg.get_members(scope, "room"))
  end

  scenario "a process is listed once for each join, and must leave as often" do
    scope = scope()
    for _ <- 1..2, do: :pg.join(scope, "room", self())

    for _ <- 1..3 do
      observe("members", :pg.get_members(scope, "room"))
      observe("leave", :pg.leave(scope, "room", self()))
    end
  end

  scenario "any process can be joined, with no link, and leaves every group when it dies" do
    {scope, member} = {scope(), puppet(:member)}
    for group <- ["one", "one", "two"], do: :pg.join(scope, group, member)
    :pg.join(scope, "two", self())
    observe("links", links(member))
    kill(member)
    eventually(fn -> member not in (:pg.get_members(scope, "one") ++ :pg.get_members(scope, "two")) end)
    observe("groups and members", {:pg.which_groups(scope), :pg.get_members(scope, "two")})
  end

  scenario "a dead process does not stay in a group" do
    scope = scope()
    observe("join", :pg.join(scope, "room", dead_pid()))
    eventually(fn -> :pg.which_groups(scope) == [] end)
    observe("members", :pg.get_members(scope, "room"))
  end
end

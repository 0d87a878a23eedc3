defmodule Scenarios.Timers do
  use Scenario

  scenario "timers fire in the order of their deadlines, and never early" do
    Process.send_after(self(), :second, 2 * beat())
    observe("received", timed(fn -> Process.send_after(self(), :first, beat()) && next() end))
    observe("received", next())
  end

  scenario "a timer aimed at a pid is cancelled when that process dies" do
    target = puppet(:target)
    timer = Process.send_after(target, :tick, 600_000)
    kill(target)
    observe("cancel", Process.cancel_timer(timer))
  end

  scenario "a timer outlives the process that set it" do
    {me, setter} = {self(), puppet(:setter)}
    inside(setter, fn -> Process.send_after(me, :tick, beat()) end)
    kill(setter)
    observe("received", next())
  end

  scenario "a timer aimed at a name reaches whoever holds it when it fires" do
    {name, first, second} = {fresh_name(), puppet(:first), puppet(:second)}
    Process.register(first, name)
    Process.send_after(name, :tick, beat())
    kill(first)
    Process.register(second, name)
    observe("second received", inside(second, &next/0))
  end

  scenario "a timer aimed at a name that nobody holds is dropped" do
    timer = Process.send_after(fresh_name(), :tick, 1)
    eventually(fn -> Process.read_timer(timer) == false end)
    observe("mailbox", mailbox())
  end

  scenario "cancel returns the time left, once, and the message never comes" do
    timer = Process.send_after(self(), :tick, 2 * beat())
    observe("beats left", round(Process.cancel_timer(timer) / beat()))
    observe("again", Process.cancel_timer(timer))
    outlast_defaults()
    observe("mailbox", mailbox())
  end

  scenario "cancel is too late for a delivered message, and does not recall it" do
    timer = Process.send_after(self(), :tick, 0)
    await_mail(self(), 1)
    observe("cancel", Process.cancel_timer(timer))
    observe("mailbox", mailbox())
  end

  scenario "a timer of 0 ms still comes after a message sent next" do
    # A fresh process has a whole time slice before it, so it is not paused between the two steps.
    task =
      Task.async(fn ->
        Process.send_after(self(), :timer, 0)
        send(self(), :direct)
        [next(), next()]
      end)

    observe("received", Task.await(task, :infinity))
  end

  scenario "a delay of 2^32 ms does not overflow" do
    timer = Process.send_after(self(), :tick, 2 ** 32)
    sleeper = spawn(fn -> Process.sleep(2 ** 32) end)
    Process.sleep(100)
    observe("asleep, and mailbox", {Process.alive?(sleeper), mailbox()})
    observe("whole days left", div(Process.cancel_timer(timer), 86_400_000))
  end
end

defmodule Scenario do
  @moduledoc "The words that scenarios are written in. Each has a twin in port/support."

  defmacro __using__(_options) do
    quote do
      import Scenario
      import Trace, only: [observe: 2, nickname: 2, logs: 0]
      Module.register_attribute(__MODULE__, :titles, accumulate: true)
      @before_compile Scenario
    end
  end

  defmacro __before_compile__(_env) do
    quote do
      def titles, do: Enum.reverse(@titles)
    end
  end

  defmacro scenario(title, do: body) do
    quote do
      @titles unquote(title)
      def run(unquote(title)), do: unquote(body)
    end
  end

  @doc "A name that no scenario running alongside has."
  def fresh_name, do: :"name_#{System.unique_integer([:positive])}"

  def trap_exits, do: Process.flag(:trap_exit, true)

  @doc "The result of `fun`, or `{:failed, reason}` if it exits."
  def attempt(fun) do
    fun.()
  catch
    :exit, reason -> {:failed, reason}
  end

  @doc "Whether `fun` raises. The two languages word their errors differently."
  def refused?(fun) do
    fun.()
    false
  rescue
    _ -> true
  end

  @doc "Waits for the next message."
  def next, do: receive(do: (message -> message))

  @doc "Takes the messages that are queued now."
  def mailbox do
    receive do
      message -> [message | mailbox()]
    after
      0 -> []
    end
  end

  def mail_count(pid), do: pid |> Process.info(:message_queue_len) |> elem(1)
  def await_mail(pid, count), do: eventually(fn -> mail_count(pid) >= count end)
  def links(pid), do: pid |> Process.info(:links) |> elem(1)

  def eventually(condition) do
    with result when result in [nil, false] <- condition.() do
      Process.sleep(1)
      eventually(condition)
    end
  end

  @doc "Spawns a process that runs what it is told to, and leaves other mail queued."
  def puppet(name, options \\ []) do
    pid = Trace.nickname(spawn(&obey/0), name)
    if options[:trap], do: inside(pid, &trap_exits/0)
    pid
  end

  defp obey do
    receive do
      {:run, fun} -> fun.()
    end

    obey()
  end

  @doc "Has a puppet run `fun`, without waiting."
  def tell(puppet, fun), do: send(puppet, {:run, fun})

  @doc "Has a puppet run `fun`, and returns the result."
  def inside(puppet, fun), do: puppet |> begin(fun) |> result()

  @doc "Has a puppet start on `fun`; `result/1` waits for the outcome."
  def begin(puppet, fun) do
    {me, ref} = {self(), make_ref()}
    tell(puppet, fn -> send(me, {ref, fun.()}) end)
    ref
  end

  def result(ref), do: receive(do: ({^ref, result} -> result))

  @doc "Monitors `pid`. The monitor is in place on return, even if a third process then ends `pid`."
  def watch(pid) do
    ref = Process.monitor(pid)
    Process.alive?(pid)
    ref
  end

  @doc "Waits for a watched process to end, and returns its reason."
  def death(ref), do: receive(do: ({:DOWN, ^ref, _, _, reason} -> reason))

  @doc "Runs `fun`, and returns the reason with which `pid` then ends."
  def fate(pid, fun) do
    ref = watch(pid)
    fun.()
    death(ref)
  end

  @doc "Has a puppet end itself, and waits until it has."
  def finish(puppet, reason), do: fate(puppet, fn -> tell(puppet, fn -> exit(reason) end) end)

  def kill(pid), do: fate(pid, fn -> Process.exit(pid, :kill) end)

  def dead_pid do
    pid = puppet(:dead)
    finish(pid, :boom)
    pid
  end

  @doc "The step in which time is measured. A timer is never early, and a loaded machine may be this late."
  def beat, do: 2_500

  @doc "`{milliseconds, result}`, with the time rounded down to a whole beat."
  def timed(fun) do
    {elapsed, result} = :timer.tc(fun, :millisecond)
    {div(elapsed, beat()) * beat(), result}
  end

  @doc "Lets more time pass than any default deadline allows."
  def outlast_defaults, do: Process.sleep(3 * beat())
end

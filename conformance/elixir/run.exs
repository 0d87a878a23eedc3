# Runs every scenario side by side and prints the traces as one JSON document.
# Arguments, if any, name the areas to run.
for file <- ~w(trace gate scenario server tree) do
  Code.require_file("support/#{file}.exs", __DIR__)
end

Trace.capture_logs()

areas =
  for file <- Path.wildcard("scenarios/*.exs" |> Path.expand(__DIR__)),
      area = file |> Path.basename(".exs") |> String.replace("_", "-"),
      System.argv() == [] or area in System.argv(),
      {module, _} <- Code.require_file(file),
      function_exported?(module, :titles, 0),
      do: {area, module}

running =
  for {area, module} <- areas, title <- module.titles() do
    {area, title, Task.async(fn -> Trace.record(fn -> module.run(title) end) end)}
  end

outcomes = for {area, title, task} <- running, do: {area, title, Task.await(task, :infinity)}

for {area, title, {:error, reason, events}} <- outcomes do
  IO.puts(:stderr, "#{area}: #{title}\n#{Exception.format_exit(reason)}\nafter #{JSON.encode!(events)}\n")
end

traces = for {area, title, {:ok, events}} <- outcomes, do: %{area: area, title: title, events: events}
IO.puts(JSON.encode!(%{elixir: System.version(), otp: System.otp_release(), traces: traces}))
System.halt(if length(traces) == length(outcomes), do: 0, else: 1)

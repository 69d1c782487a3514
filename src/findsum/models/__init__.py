"""The summarizers. Each is a `Summarizer` that turns an `Example` into a `Summary`."""

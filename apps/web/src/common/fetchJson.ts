export class HttpError extends Error {
  readonly status: number

  constructor(status: number, message: string) {
    super(message)
    this.status = status
  }
}

/** The node explains a refusal in one sentence of plain text, which becomes the error's message. */
export const fetchJson = async <A>(url: string, init: RequestInit): Promise<A> => {
  const response = await fetch(url, init)
  if (!response.ok) throw new HttpError(response.status, await response.text())
  return response.json()
}

"""Many HTTP clients on one thread. They share the server's cores, so they do the least they can."""

import selectors
import socket
import sys

PATIENCE_SECONDS = 120


def request(path: str, body: str) -> bytes:
    head = f"POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(body.encode())}"
    return f"{head}\r\n\r\n{body}".encode()


def exchange(port: int, requests: list[bytes], clients: int) -> list[str]:
    """The body of each request's answer, which must be a 200 with one line of JSON.

    Each client keeps its connection, and sends the next request once it has a whole answer.
    """
    responses, unsent = [b""] * len(requests), enumerate(requests)
    current: dict[socket.socket, int] = {}
    with selectors.DefaultSelector() as selector:

        def send_next(client: socket.socket) -> None:
            current[client], message = next(unsent, (-1, b""))
            if message:
                client.sendall(message)
            else:
                selector.unregister(client)
                client.close()

        for _ in range(clients):
            client = socket.create_connection(("127.0.0.1", port))
            selector.register(client, selectors.EVENT_READ, client)
            send_next(client)
        while selector.get_map():
            if not (ready := selector.select(PATIENCE_SECONDS)):
                sys.exit("error: an answer never came")
            for key, _ in ready:
                received, number = key.data.recv(1 << 16), current[key.data]
                if not received:
                    sys.exit("error: the server hung up before it had answered")
                responses[number] += received
                if responses[number].endswith((b"}\n", b"]\n")):
                    send_next(key.data)
    return [body_of(response.decode()) for response in responses]


def body_of(response: str) -> str:
    if not response.startswith("HTTP/1.1 200"):
        sys.exit(f"error: the server refused a request:\n{response}")
    return response.split("\r\n\r\n")[1]

"""A Love Letter bot to start from. To make it your own, change `choose`.

    python3 bot.py HOST PORT NAME
"""
import random
import socket
import sys

# From the lowest value to the highest.
CARDS = ["GUARD", "PRIEST", "BARON", "HANDMAIDEN", "PRINCE", "KING", "COUNTESS", "PRINCESS"]


def choose(hand, rivals):
    """Gives a move such as "GUARD 2 BARON", for two cards and the ids of the others still in the round."""
    card, kept = sorted(hand, key=CARDS.index)
    if kept == "COUNTESS" and card in ("PRINCE", "KING"):
        card = "COUNTESS"  # The rules demand it.
    if card in ("HANDMAIDEN", "COUNTESS"):
        return card
    target = random.choice(rivals)
    return f"GUARD {target} {random.choice(CARDS[1:])}" if card == "GUARD" else f"{card} {target}"


def play(server, name):
    """Plays one game, which is as long as a connection lasts. Tells whether there was one."""
    hand, rivals = [], []
    for line in server.makefile(encoding="utf-8"):
        word, *rest = line.split()
        if word == "CONNECT":
            server.sendall(f"LOGIN {name}\n".encode())
        elif word == "START":  # A new round, with new ids.
            hand = [rest[1]]
            rivals = [other for other in "12345" if other != rest[0]]
        elif word == "ERROR" and not hand:
            sys.exit(f"The login {name} was refused.")
        elif word in ("YOUR", "ERROR"):  # After an ERROR the server does not ask again, and the clock runs on.
            if word == "YOUR":  # YOUR MOVE, and the card drawn.
                hand.append(rest[1])
            if len(hand) == 2 and rivals:
                move = choose(hand, rivals)
                server.sendall(f"CHOOSE {move}\n".encode())
        elif word == "OK" and len(hand) == 2:
            hand.remove(move.split()[0])
        elif word == "NEW":  # NEW CARD, after a PRINCE.
            hand = [rest[1]]
        elif word == "TRADE":  # After a KING.
            hand = [rest[0]]
        elif word == "ELIMINATED" and rest[0] in rivals:
            rivals.remove(rest[0])
    return bool(hand)


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    host, port, name = sys.argv[1:]
    try:
        while True:
            with socket.create_connection((host, int(port))) as server:
                if not play(server, name):
                    break
    except ConnectionError as error:
        sys.exit(f"No more games at {host}:{port}: {error}")

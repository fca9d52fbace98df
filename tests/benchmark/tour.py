"""Calls every route as people and schedulers would, and times each."""

import json
import re
import statistics
import time
from collections import defaultdict
from urllib.parse import urlencode

import tour_atlas
import tour_ranger
import tour_rest
from timings import row
from tour_rest import ROUTES

ROUNDS = 5
# A read that takes longer is not repeated.
SLOW_SECONDS = 1


class Tour:
    def __init__(self, server):
        self.server, self.client, self.seconds = server, server.client(), defaultdict(list)

    def call(self, request, /, *names, body=None, headers="", **query):
        """Takes a method, a route and perhaps a remark; then the route's parameters."""
        method, route, *remark = request.split()
        route = route if route.startswith("/") else f"/api/v1/{route}"
        assert (method, route) in ROUTES or not route.startswith("/api/v1/"), request
        path = re.sub(r"{\w+}", "{}", route).format(*names)
        began = time.perf_counter()
        reply = self.client.send(method, f"{path}?{urlencode(query)}", body, headers)
        self.seconds[method, route, *remark].append(time.perf_counter() - began)
        return json.loads(reply) if reply[:1] in b"{[" and 0 < len(reply) < 1 << 20 else None

    def read(self, request, /, *names, **options):
        """For a call whose reply nothing needs."""
        if min(self.seconds.get(tuple(request.split()), [0])) <= SLOW_SECONDS:
            self.call(request, *names, **options)


def every_route(server, samples):
    tour = Tour(server)
    for number, sample in enumerate(samples[:ROUNDS]):
        sample = sample | {"other": samples[-1 - number]["table"]}
        for part in (*tour_rest.PARTS, *tour_atlas.PARTS, *tour_ranger.PARTS):
            part(tour, sample, f"tour{number}")
    medians = {route: statistics.median(seconds) for route, seconds in tour.seconds.items()}
    for route in sorted(medians, key=medians.get, reverse=True):
        slowest = max(tour.seconds[route]) * 1000
        row(" ".join(route), f"{medians[route] * 1000:.1f} ms; at most {slowest:.1f} ms")
    left_out = ROUTES.keys() - medians.keys()
    assert not left_out, f"the tour leaves out {left_out}"

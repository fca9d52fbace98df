"""The tour of Ranger's paths."""

API = "/service/public/v2/api"


def services(tour, _, key):
    tour.call(f"GET {API}/servicedef")
    definition = tour.call(f"GET {API}/servicedef/name/{{name}}", "hive")
    tour.call(f"GET {API}/servicedef/{{id}}", definition["id"])
    for route, field in (("service/{id}", "id"), ("service/name/{name}", "name")):
        service = {"name": key, "type": "hive", "configs": {"catchment.source": key}}
        stored = tour.call(f"POST {API}/service", body=service)
        tour.call(f"GET {API}/service")
        tour.call(f"GET {API}/{route}", stored[field])
        tour.call(f"PUT {API}/{route}", stored[field], body=stored | {"description": "changed"})
        tour.call(f"DELETE {API}/{route}", stored[field])


def policies(tour, sample, key):
    levels = zip(["database", "table"], sample["other"].split("."), strict=True)
    policy = {
        "service": "hive",
        "name": f"ranger_{key}",
        "resources": {level: {"values": [value]} for level, value in levels},
        "policyItems": [{"users": [key], "accesses": [{"type": "select"}]}],
    }
    stored = tour.call(f"POST {API}/policy", body=policy)
    for route, names in {
        "policy/{id}": [stored["id"]],
        "service/{service}/policy/{name}": ["hive", policy["name"]],
    }.items():
        stored = tour.call(f"GET {API}/{route}", *names)
        tour.call(f"PUT {API}/{route}", *names, body=stored | {"description": route})
    tour.call(f"GET {API}/policy")
    tour.call(f"GET {API}/service/{{service}}/policy", "hive")
    tour.call(f"DELETE {API}/policy/{{id}}", stored["id"])
    tour.call(f"POST {API}/policy/apply", body=policy)
    tour.call(f"DELETE {API}/policy", servicename="hive", policyname=policy["name"])


def roles(tour, _, key):
    for route, field in (("roles/{id}", "id"), ("roles/name/{name}", "name")):
        stored = tour.call(f"POST {API}/roles", body={"name": key})
        tour.call(f"PUT {API}/roles/{{id}}", stored["id"], body=stored | {"description": "changed"})
        grant = {"targetRoles": [key], "users": ["analyst"]}
        tour.call(f"PUT {API}/roles/grant/{{service}}", "hive", body=grant)
        for read in ("roles", "roles/names", "roles/user/{user}"):
            tour.call(f"GET {API}/{read}", "analyst")
        tour.call(f"PUT {API}/roles/revoke/{{service}}", "hive", body=grant)
        tour.call(f"GET {API}/{route}", stored[field])
        tour.call(f"DELETE {API}/{route}", stored[field])


def downloads(tour, *_):
    tour.read(f"GET {API}/service/{{service}}/tags", "hive")
    for secure in ("", "secure/"):
        for route in (f"plugins/{secure}policies/", f"roles/{secure}", f"tags/{secure}"):
            tour.read(f"GET /service/{route}download/{{service}}", "hive")


PARTS = services, policies, roles, downloads

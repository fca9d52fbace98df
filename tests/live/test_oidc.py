"""Sign-in and bearer tokens, against an OpenID Connect provider."""

import base64
import json
from urllib.parse import parse_qs, urlsplit

import pytest
import requests
from catchment import URL
from processes import TOOLS, serving

PORT = 23400
ISSUER = f"http://127.0.0.1:{PORT}"


@pytest.fixture
def server_settings():
    return {
        "CATCHMENT_OIDC_ISSUER": ISSUER,
        "CATCHMENT_OIDC_CLIENT_ID": "catchment",
        "CATCHMENT_OIDC_CLIENT_SECRET": "client secret",
        "CATCHMENT_OIDC_PUBLIC_URL": URL,
        "CATCHMENT_OIDC_ROLE": "steward=governance,viewer=bi",
    }


@pytest.fixture(scope="module", autouse=True)
def provider(tmp_path_factory):
    command = [TOOLS / "tests/bin/oidc-provider-mock", "--port", str(PORT)]
    with serving(command, PORT, tmp_path_factory.mktemp("provider")):
        yield


def approve(url, user, groups):
    """Signs in at the provider, and gives the URL that it sends the browser back to."""
    requests.put(f"{ISSUER}/users/{user}", json={"groups": groups}).raise_for_status()
    return requests.post(url, data={"sub": user}, allow_redirects=False).headers["Location"]


def token_of(user, groups, client="catchment"):
    query = f"client_id={client}&redirect_uri={URL}&response_type=code&scope=openid&state=s"
    back = approve(f"{ISSUER}/oauth2/authorize?{query}", user, groups)
    code = parse_qs(urlsplit(back).query)["code"][0]
    form = {"grant_type": "authorization_code", "code": code, "redirect_uri": URL}
    return requests.post(f"{ISSUER}/oauth2/token", form, auth=(client, "x")).json()["id_token"]


def me(token):
    return requests.get(f"{URL}/api/v1/me", headers={"Authorization": f"Bearer {token}"})


def test_a_browser_signs_in(server):
    assert requests.get(f"{URL}/api/v1/login").json() == {"oidc": True}
    browser = requests.Session()
    there = browser.get(f"{URL}/api/v1/login/oidc", allow_redirects=False).headers["Location"]
    back = approve(there, "analyst", ["bi"])
    assert requests.get(back, allow_redirects=False).status_code == 401, "another browser"

    home = browser.get(back, allow_redirects=False).headers["Location"]
    assert me(home.removeprefix("/#token=")).json() == {"name": "analyst", "role": "viewer"}
    assert browser.get(back, allow_redirects=False).status_code == 401, "a second time"
    (entry,) = server.get("decisions", user="analyst")["decisions"]
    assert (entry["action"], entry["allowed"], entry["reason"]) == ("sign_in", True, "by OIDC")

    server.call("DELETE", "claims/analyst")
    assert me(home.removeprefix("/#token=")).status_code == 401


def test_groups_come_from_the_latest_token(server):
    resources = {level: {"values": ["*"]} for level in ["database", "table"]}
    items = [{"groups": ["bi"], "accesses": [{"type": "select"}]}]
    policy = {"service": "hive", "name": "bi", "resources": resources, "policyItems": items}
    server.call("POST", "policies", policy)
    question = {"user": "analyst", "asset": "dw.sales"}
    for groups, role, is_allowed in [(["bi"], "viewer", True), (["governance"], "steward", False)]:
        assert me(token_of("analyst", groups)).json()["role"] == role
        assert server.call("POST", "access/check", question)["allowed"] == is_allowed
    assert server.get("groups")["groups"][0]["claimed_users"] == ["analyst"]


def test_tokens_that_are_not_for_us_are_refused(server):
    def encode(claims):
        return base64.urlsafe_b64encode(json.dumps(claims).encode()).decode().rstrip("=")

    header, body, signature = token_of("analyst", ["bi"]).split(".")
    claims = json.loads(base64.urlsafe_b64decode(body + "=="))
    for token in [
        token_of("analyst", ["bi"], client="another"),
        token_of("guest", ["sales"]),
        token_of("admin", ["governance"]),
        f"{header}.{encode(claims | {'groups': ['governance']})}.{signature}",
        f"{encode({'alg': 'none'})}.{body}.",
        f"{encode({'alg': 'HS256'})}.{body}.{signature}",
    ]:
        assert me(token).status_code == 401
    assert me(f"{header}.{body}.{signature}").ok

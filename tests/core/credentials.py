"""This module makes up credentials, in the forms that services give them.

A form is written with `{a20}` for 20 letters and digits, and likewise h for hexadecimal, u for
capitals and digits, d for digits, b for base64, w for its URL-safe form, and p for a password.
"""

import json
import re
import string

_LETTERS_AND_DIGITS = string.ascii_letters + string.digits
_ALPHABETS = {
    "a": _LETTERS_AND_DIGITS,
    "h": "0123456789abcdef",
    "u": string.ascii_uppercase + "234567",
    "d": string.digits,
    "b": _LETTERS_AND_DIGITS + "+/",
    "w": _LETTERS_AND_DIGITS + "-_",
    "p": _LETTERS_AND_DIGITS + "!#$%&()*+,:;<=>?@[]^{|}~",
}
_UUID = "{h8}-{h4}-{h4}-{h4}-{h12}"

# Recognised under any name, and in prose.
WITH_A_SHAPE = [
    *("ghp_{a36}", "gho_{a36}", "ghs_{a36}", "github_pat_{a22}_{a59}", "glpat-{w20}"),
    *("sk-ant-api03-{w93}AA", "sk-proj-{w74}T3BlbkFJ{w74}", "sk-or-v1-{h64}", "gsk_{a52}"),
    *("xai-{a80}", "pplx-{a48}", "r8_{a37}", "hf_{a34}", "nvapi-{w64}", "tvly-{a32}", "fc-{h32}"),
    *("sk_live_{a24}", "rk_live_{a24}", "whsec_{a32}", "xoxb-{d12}-{d13}-{a24}"),
    *("xapp-1-A{u10}-{d13}-{h64}", "SG.{w22}.{w43}", "re_{a8}_{a24}", "shpat_{h32}", "AIza{w35}"),
    *("GOCSPX-{w28}", "ya29.{w100}", "npm_{a36}", "pypi-AgEIcHlwaS5vcmc{w80}", "dckr_pat_{w27}"),
    *("hvs.{w95}", "dp.pt.{a43}", "dop_v1_{h64}", "dapi{h32}", "sbp_{h40}", "glsa_{a32}_{h8}"),
    *("sntrys_{a100}", "ntn_{d11}{a35}", "lin_api_{a40}", "figd_{w40}", "PMAK-{h24}-{h34}"),
    *("ATATT3{w180}", "AKIA{u16}", "eyJ{w30}.eyJ{w60}.{w43}", "M{a23}.{w6}.{w27}"),
    *("{d10}:AA{w33}", "{h32}-us21", "pat{a14}.{h64}", "{a14}.atlasv1.{w67}"),
    "https://hooks.slack.com/services/T{u10}/B{u10}/{a24}",
]

# Nothing but its name gives the value away.
WITH_A_NAME = {
    "AWS_SECRET_ACCESS_KEY": "{b40}",
    "AZURE_CLIENT_SECRET": "{a3}8Q~{w34}",
    "AZURE_OPENAI_KEY": "{h32}",
    "AZURE_DEVOPS_PAT": "{a52}",
    "BRAVE_API_KEY": "BSA{w28}",
    "CLOUDFLARE_API_TOKEN": "{w40}",
    "CONTEXT7_API_KEY": f"ctx7sk-{_UUID}",
    "DB_PASSWORD": "{p14}",
    "PGPASSWORD": "{p20}",
    "MYSQL_PASS": "{p12}",
    "MYSQL_PWD": "{a10}",
    "REDIS_AUTH": "{a32}",
    "SMTP_PASSWORD": "{a4} {a4} {a4} {a4}",
    "DD_APP_KEY": "{h40}",
    "ELASTIC_API_KEY": "{b58}==",
    "EXA_API_KEY": _UUID,
    "HEROKU_API_KEY": _UUID,
    "API_TOKEN_PROD": "{a22}",
    "JIRA_PERSONAL_TOKEN": "{b44}",
    "MISTRAL_API_KEY": "{a32}",
    "TWILIO_AUTH_TOKEN": "{h32}",
    "VERCEL_TOKEN": "{a24}",
    "SECRET_KEY_BASE": "{h64}",
    "DJANGO_SECRET_KEY": "{p50}",
    "SSH_PASSPHRASE": "{p16}",
    "SESSION_COOKIE": "s%3A{w32}.{a43}",
    "ALGOLIA_ADMIN_KEY": "{h32}",
    "ENCRYPTION_KEY": "{b43}=",
    "clientSecret": "{w32}",
    "apiKey": "{h32}",
    "accessToken": "{a40}",
    "password": "{p16}",
    "X-API-Key": "{a32}",
    "Ocp-Apim-Subscription-Key": "{h32}",
    "PRIVATE-TOKEN": "{w20}",
    "Authorization": "Basic {b38}==",
}

# The credential is the part between the bars.
IN_A_VALUE = [
    "postgresql://app:|{a16}|@db.invalid:5432/app",
    "mongodb+srv://app:|{a8}%24{a8}|@cluster.invalid/app",
    "redis://:|{a24}|@cache.invalid:6379",
    "https://|{h32}|@o1.ingest.invalid/1",
    "https://mcp.invalid/sse?api_key=|{a32}|&profile=a",
    "https://account.invalid/a?sv=2024&sig=|{a43}|",
    "Server=db.invalid;User Id=app;Password=|{a8}!{a8}|;Encrypt=true",
    "AccountName=app;AccountKey=|{b86}==|;EndpointSuffix=invalid",
    "--access-token=|{a40}|",
    "--api-key |{h32}|",
    "Authorization: Bearer |{w48}|",
    "X-Auth-Token: |{a32}|",
    "API_KEY=|{a32}| node server.js",
    "-----BEGIN OPENSSH PRIVATE KEY-----\n|{b70}|\n{b70}\n-----END OPENSSH PRIVATE KEY-----",
]


def filled(form, rng):
    def draw(hole):
        return "".join(rng.choices(_ALPHABETS[hole[1]], k=int(hole[2])))

    return re.sub(r"\{([a-z])(\d+)\}", draw, form)


def servers(rng):
    """Yield the form, the credential and a server's JSON for each of a hundred."""
    for form in WITH_A_SHAPE:
        value = filled(form, rng)
        yield form, value[-12:], json.dumps({"args": [value]})
    for name, form in WITH_A_NAME.items():
        value = filled(form, rng)
        yield name, value[-8:], json.dumps({"env": {name: value}})
    for form in IN_A_VALUE:
        before, value, after = filled(form, rng).split("|")
        yield form, value, json.dumps({"env": {"X": before + value + after}})

"""This module lists the shapes by which services make their tokens recognisable."""

import re

from transform.core.lazy_regex import lazy_regex

_PREFIXES = """
    ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- gldt- glrt- glptt- gloas- GR1348941 ATATT ATBB
    sk- sk_ rk_live_ rk_test_ whsec_ gsk_ xai- pplx- r8_ hf_ nvapi- pcsk_ lsv2_ tvly- fc- jina_
    xoxb- xoxp- xoxa- xoxr- xoxs- xoxe. xapp- SG. xkeysib- re_ sq0atp- sq0csp- EAAA
    shpat_ shpss_ shpca_ shppa_ AIza ya29. GOCSPX- npm_ pypi- rubygems_ dckr_pat_ AKCp cmVmdGtu
    hvs. hvb. dp.pt. dp.st. ops_ dop_v1_ doo_v1_ dapi sbp_ sb_secret_ napi_ pscale_tkn_ pscale_pw_
    nfp_ rnd_ fo1_ fm2_ HRKU- pul- tskey- bkua_ CCIPAT_ glsa_ glc_ NRAK- sntrys_ sntryu_ squ_ sqp_
    ntn_ secret_ lin_api_ figd_ PMAK- CFPAT- pat-na1- pat-eu1- phx_ apify_api_ AGE-SECRET-KEY-
""".split()  # noqa: SIM905  (a list of this length would take a hundred lines)

_ANY_PREFIX = "|".join(map(re.escape, _PREFIXES))
_START = r"(?<![A-Za-z0-9])"

SHORTEST_AFTER_PREFIX = 16
PREFIXED = lazy_regex(rf"{_START}(?:{_ANY_PREFIX})(?P<rest>[\w+=.-]{{{SHORTEST_AFTER_PREFIX},}})")
"""Many of the prefixes are also ordinary words, so the rest has to look random."""

UNMISTAKABLE = lazy_regex(
    _START
    + r"""(?:
        A[KS]IA[A-Z0-9]{16}\b                                       # AWS
      | eyJ[\w-]{10,4096}+\.eyJ[\w-]{10,}+\.[\w-]{10,}              # a JSON Web Token
      | [MNO][\w-]{23,25}\.[\w-]{6}\.[\w-]{27,38}\b                 # a Discord bot
      | \d{8,10}:AA[\w-]{33}                                        # a Telegram bot
      | SK[0-9a-f]{32}\b                                            # Twilio
      | [0-9a-f]{32}-us\d{1,2}\b                                    # Mailchimp
      | key-[0-9a-f]{32}\b                                          # Mailgun
      | pat\w{14}\.[0-9a-f]{64}                                     # Airtable
      | \w{14}\.atlasv1\.[\w=-]{40,}                                # Terraform
      | (?<=hooks\.slack\.com/services/)T\w{8,}/B\w{8,}/\w{20,}
      | (?<=discord\.com/api/webhooks/)\d+/[\w-]{40,}
    )""",
    re.VERBOSE,
)

PRIVATE_KEY = lazy_regex(
    r"-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?P<body>(?:[\w\s+/=\\:,]|-(?!-)){40,})"
)

"""What an HTML file holds, read as its loader reads it."""

import base64
import gzip
import json
import re

AWKWARD = "</script><!--<img src=x onerror=\"alert(1)\"> \u2028 $packed '蛇' &amp;"


def unpacked(html):
    (packed,) = re.findall(r'<script id="packed"[^>]*>([^<]*)</script>', html)
    return json.loads(gzip.decompress(base64.b64decode(packed)))["contents"]


def contents_of(path):
    return unpacked(path.read_text("utf-8"))

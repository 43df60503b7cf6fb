"""An error of another program than vLLM."""

import re

from doctor.explain.matching import Mention
from doctor.read.logs.tracebacks import Raised

_OTHER_PROGRAM = re.compile(
    r"(?:docker|podman|curl|wget|git|ssh|sudo|srun|sbatch|slurmstepd|nvidia-container-cli|\S*sh|\S+\.service): "
    r"|Error (?:response from daemon|from server)|(?:Warning|Normal) +[A-Z]\w+ |(?:FATAL|E|fatal): "
    r"|(?!vllm)[\w -]{1,40}: error: argument \w"
)
_IN_A_PROJECT = re.compile(r"(?!.*(?:-packages|/lib/python[\d.]+)/)/")  # a shortened path may be any library's


def is_foreign(mention: Mention, said: str) -> bool:
    """Another tool's message, or a whole traceback of a script that never entered vLLM."""
    if not mention.raised or not mention.raised.frames:
        return bool(_OTHER_PROGRAM.match(said))
    return mention.raised.never_entered_vllm or _is_a_projects_own(mention.raised)


def _is_a_projects_own(raised: Raised) -> bool:
    """From its first frame to its last, with none left out, the traceback is in neither vLLM nor a library."""
    texts = [line.text for link in raised.chain for line in link.trace]
    is_whole = raised.has_header and not any(link.shortened for link in raised.chain)
    is_elsewhere = not any("vllm" in text.lower() for text in texts) and not raised.line.logger
    return is_whole and is_elsewhere and len(raised.frames) > 1 and bool(_IN_A_PROJECT.match(raised.frames[-1].path))

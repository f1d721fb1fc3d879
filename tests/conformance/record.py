"""Usage: record.py [ENGINE]...

Records this build's instruction counts, and known answers for the sets that have none yet, in the
folder of each engine that is named, or of all.
"""

import sys
from pathlib import Path

if __name__ == "__main__":
    sys.path[0] = str(Path(__file__).resolve().parents[1])
    from conformance import answers, instructions
    from conformance.subjects import SUBJECTS

    if unknown := set(sys.argv[1:]) - SUBJECTS.keys():
        sys.exit(f"the build has no engine {min(unknown)}; it has {', '.join(SUBJECTS)}")
    for name in sys.argv[1:] or SUBJECTS:
        SUBJECTS[name].data.mkdir(exist_ok=True)
        answers.record(SUBJECTS[name])
        instructions.record(SUBJECTS[name])
        print(f"recorded {name} for {instructions.identity()} in {SUBJECTS[name].data}")

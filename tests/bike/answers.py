"""The first record of liboqs's known answers. Digests and secrets are cut to eight bytes."""

from typing import NamedTuple

SEED = bytes.fromhex(
    "7c9935a0b07694aa0c6d10e4db6b1add2fd81a25ccb148032dcd739936737f2d"
    "b505d7cfad1b497499323c8686325e4792f267aafa3f87ca60d01cb54f29202a"
)
# The second half is drawn and not used.
RANDOMNESS = bytes.fromhex(
    "eb4a7c66ef4eba2ddb38c88d8bc706b1d639002198172a7b1942eca8f6c001ba"
) + bytes(32)


class Answer(NamedTuple):
    r: int
    d: int
    secret_key: str
    ciphertext: str
    secret: str
    noisy: dict[int, str]
    """The secrets after noise of two weights. One decodes in the last pass, and one just fails."""


ANSWERS = {
    "BIKE-L1": Answer(
        12323,
        71,
        "c0918c1a185a084b",
        "b731f1c1acb3ca17",
        "c748cc2121532efe",
        {1294: "992ab5887122705e", 1311: "96d4489dd2fc9767"},
    ),
    "BIKE-L3": Answer(
        24659,
        103,
        "6fe37d9e4b407f7f",
        "6d2dc03fdf09f618",
        "fee9450f15a1a26b",
        {2249: "8d89e4fb6130e2bd", 2266: "50aa2114d571b223"},
    ),
    "BIKE-L5": Answer(
        40973,
        137,
        "766d94adaeecdfd0",
        "33a0485505d24b43",
        "e1e29c8d115dcbe5",
        {4799: "7bcfdff68d3c559b", 4816: "a630e1391ce94e41"},
    ),
}

"""Link profiles: what the path between client and server does to packets."""

from crosstls.link.profile import (
    PROPERTIES,
    LinkProfile,
    ProfileError,
    named_profile,
    named_profiles,
    sweep,
)

__all__ = ["PROPERTIES", "LinkProfile", "ProfileError", "named_profile", "named_profiles", "sweep"]

# One parameter set, for a firmware that GNU make builds. Its calls are in crosstls/fixed.h.
#
#     ENGINE_SET = HSS-H10/W4
#     ENGINE_GOAL = small
#     include path/to/engines/engines.mk
#     CPPFLAGS += $(ENGINE_CPPFLAGS)
#     firmware.elf: main.o $(ENGINE_OBJECTS)
#
# ENGINE_GOAL is small or fast. The objects are compiled with your CC and CFLAGS, which name the
# CPU, and then ENGINE_CFLAGS. They go below ENGINE_BUILD. Link with -Wl,--gc-sections. Another kind
# of build can compile ENGINE_SOURCES with those flags. ENGINE_PATH lists engines kept elsewhere.

ENGINE_GOAL ?= small
ENGINE_BUILD ?= engine-objects
engine_root := $(patsubst %/,%,$(dir $(lastword $(MAKEFILE_LIST))))
engine_space := $(subst ,, )
engine_comma := ,

# Applies replacements, each as FROM=TO, to a text.
engine_replace = $(if $1,$(call engine_replace,$(wordlist 2,99,$1),$(subst $(firstword \
    $(subst =, ,$(firstword $1))),$(word 2,$(subst =, ,$(firstword $1))),$2)),$2)
engine_folding := A=a B=b C=c D=d E=e F=f G=g H=h I=i J=j K=k L=l M=m N=n O=o P=p Q=q R=r S=s T=t \
    U=u V=v W=w X=x Y=y Z=z /=- _=- :=- ,=- "=- '=-
engine_folded := $(call engine_replace,$(engine_folding),$(ENGINE_SET))
engine_words := $(strip $(patsubst lms,hss,$(subst -, ,$(engine_folded))))
engine_name := $(subst $(engine_space),,$(engine_words))

engine_headers := $(wildcard $(engine_root)/*/fixed/*_set.h $(ENGINE_PATH:%=%/fixed/*_set.h))
engine_families := $(patsubst %_set.h,%,$(notdir $(engine_headers)))
engine_family := $(firstword $(foreach it,$(engine_families),$(if $(filter $(it)%,$(engine_name)),$(it))))
ifeq ($(engine_family),)
$(error ENGINE_SET is "$(ENGINE_SET)". Before including engines.mk, name a set of: $(engine_families))
endif
engine_folder := $(patsubst %/fixed/,%,$(dir $(filter %/$(engine_family)_set.h,$(engine_headers))))

engine_goal := $(strip $(ENGINE_GOAL))
engine_small := -Os -DENGINE_FAST=0
engine_fast := -O2 -DENGINE_FAST=1
ifeq ($(filter $(engine_goal),small fast),)
$(error ENGINE_GOAL is "$(ENGINE_GOAL)". It can be small or fast)
endif

ENGINE_CPPFLAGS := -I$(engine_root)/core/contract/include -I$(engine_folder)/fixed \
    -DENGINE_FAMILY=$(engine_family) -DENGINE_SET=$(subst $(engine_space),$(engine_comma),$(engine_words))
# Scheduling before registers are allocated makes gcc spill. fixed.cmake has the same flags.
engine_gcc := -fwhole-program -fno-schedule-insns
ENGINE_CFLAGS = $(ENGINE_CPPFLAGS) $(engine_$(engine_goal)) -std=gnu11 -ffreestanding -fbuiltin \
    -ffunction-sections -fdata-sections -fno-lto $(if $(findstring clang,$(CC)),,$(engine_gcc)) \
    -I$(engine_root)/core/include \
    $(addprefix -I$(engine_folder)/,include src backend backend/small backend/portable)
ENGINE_SOURCES := $(wildcard $(engine_root)/core/fixed/*.[cS] $(engine_folder)/fixed/$(engine_family)_*.S)

engine_objects := $(ENGINE_BUILD)/$(engine_name)-$(engine_goal)
ENGINE_OBJECTS := $(patsubst %,$(engine_objects)/%.o,$(basename $(notdir $(ENGINE_SOURCES))))

# These rules must not become the default goal of the makefile that includes them.
engine_default_goal := $(.DEFAULT_GOAL)
define engine_rule
$(engine_objects)/$(basename $(notdir $1)).o: engine_flags := $(ENGINE_CFLAGS)
$(engine_objects)/$(basename $(notdir $1)).o: $1
	@mkdir -p $$(@D)
	$$(CC) $$(CFLAGS) $$(engine_flags) -MMD -MP -MF $$(@:.o=.d) -c $$< -o $$@
endef
$(foreach source,$(ENGINE_SOURCES),$(eval $(call engine_rule,$(source))))
-include $(ENGINE_OBJECTS:.o=.d)
.DEFAULT_GOAL := $(engine_default_goal)

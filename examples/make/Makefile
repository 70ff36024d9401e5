# An ordinary makefile, which knows nothing of scop:
#
#   make CC="scop compile clang"

CFLAGS = -O3 -g -Wall -Wextra -Werror
BUILD = build
objects = $(BUILD)/main.o $(BUILD)/matrix.o

$(BUILD)/walks: $(objects)
	$(CC) $(LDFLAGS) $(objects) -o $@

$(BUILD)/%.o: %.c
	@mkdir -p $(BUILD)
	$(CC) $(CFLAGS) -MMD -MP -c $< -o $@

-include $(objects:.o=.d)

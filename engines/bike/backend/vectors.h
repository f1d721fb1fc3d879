/* What the back ends with vector words share. portable.h says what each name means. */

INLINE word broadcast(uint32_t value)
{
    return (word){0} + value;
}

INLINE word equal(word a, word b)
{
    return (word)(a == b);
}

typedef word choice;

INLINE choice choice_of(uint32_t bit)
{
    return broadcast(-bit);
}

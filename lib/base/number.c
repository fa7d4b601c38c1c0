#include "base/number.h"

#include <stdio.h>
#include <stdlib.h>

uint64_t multiply_fraction(uint64_t value, struct fraction factor, uint64_t *remainder)
{
	uint64_t divisor = factor.denominator;
	uint64_t quotient = 0;
	uint64_t rest = 0;
	uint64_t product;

	if (!__builtin_mul_overflow(value, factor.numerator, &product)) {
		quotient = product / divisor;
		rest = product % divisor;
	} else {
		uint64_t whole = value / divisor;
		uint64_t part = value % divisor;

		/* Long multiplication, bit by bit, with the sum kept as quotient and rest. */
		for (int bit = 63; bit >= 0; bit--) {
			bool carry = rest >= divisor - rest;

			quotient = saturating_add(saturating_multiply(quotient, 2), carry);
			rest += rest - (carry ? divisor : 0);
			if (!(factor.numerator >> bit & 1))
				continue;
			carry = rest >= divisor - part;
			quotient = saturating_add(quotient, whole + carry);
			rest += part - (carry ? divisor : 0);
		}
	}
	if (remainder)
		*remainder = rest;
	return quotient;
}

static bool append_digit(uint64_t *value, unsigned char digit)
{
	return is_digit(digit) && !__builtin_mul_overflow(*value, 10, value) &&
	       !__builtin_add_overflow(*value, (uint64_t)(digit - '0'), value);
}

double printed_percent(double percent)
{
	char figure[16];

	snprintf(figure, sizeof figure, "%.3f", percent);
	return strtod(figure, NULL);
}

bool parse_decimal(struct bytes text, uint64_t *value)
{
	uint64_t sum = 0;

	for (size_t i = 0; i < text.len; i++)
		if (!append_digit(&sum, text.data[i]))
			return false;
	*value = sum;
	return text.len > 0;
}

int hex_value(unsigned char digit)
{
	/* One more than the value; hash digits are too random for a branch. */
	static const signed char values[256] = {
		['0'] = 1,  ['1'] = 2,  ['2'] = 3,  ['3'] = 4,  ['4'] = 5,  ['5'] = 6,
		['6'] = 7,  ['7'] = 8,  ['8'] = 9,  ['9'] = 10, ['a'] = 11, ['b'] = 12,
		['c'] = 13, ['d'] = 14, ['e'] = 15, ['f'] = 16, ['A'] = 11, ['B'] = 12,
		['C'] = 13, ['D'] = 14, ['E'] = 15, ['F'] = 16,
	};

	return values[digit] - 1;
}

bool parse_hash(struct bytes text, uint64_t *value)
{
	uint64_t sum = 0;
	int all_digits = 0;

	if (text.len < 3 || text.len > 18 || text.data[0] != '0' || (text.data[1] | 0x20) != 'x')
		return false;
	for (size_t i = 2; i < text.len; i++) {
		int digit = hex_value(text.data[i]);

		all_digits |= digit;
		sum = sum << 4 | (uint64_t)digit;
	}
	*value = sum;
	return all_digits >= 0;
}

bool parse_fraction(struct bytes text, struct fraction *value)
{
	size_t slash = bytes_find_last(text, '/');
	size_t point = bytes_find_last(text, '.');

	if (slash < text.len)
		return parse_decimal(bytes_of(text.data, slash), &value->numerator) &&
		       parse_decimal(bytes_after(text, slash + 1), &value->denominator) &&
		       value->denominator > 0;
	*value = (struct fraction){ 0, 1 };
	for (size_t i = 0; i < text.len; i++) {
		if (i != point && !append_digit(&value->numerator, text.data[i]))
			return false;
		if (i > point && !append_digit(&value->denominator, '0'))
			return false;
	}
	return text.len > (size_t)(point < text.len);
}

static bool parse_exponent(struct bytes text, int64_t *exponent)
{
	bool negative = bytes_start_with(text, "-");
	uint64_t size;

	if (!parse_decimal(bytes_after(text, negative || bytes_start_with(text, "+")), &size) ||
	    size > 999)
		return false;
	*exponent = negative ? -(int64_t)size : (int64_t)size;
	return true;
}

/* Done on the digits, since a double would lose those past 2^53. */
bool parse_rounded(struct bytes text, uint64_t *value, bool *had_exponent)
{
	struct bytes digits = bytes_of(text.data, 0);
	int64_t exponent = 0;
	bool round_up = false;

	while (digits.len < text.len && (text.data[digits.len] | 0x20) != 'e')
		digits.len++;
	*had_exponent = digits.len < text.len;
	if (*had_exponent && !parse_exponent(bytes_after(text, digits.len + 1), &exponent))
		return false;
	size_t point = bytes_find_last(digits, '.');
	int64_t whole_digits = (int64_t)point + exponent; /* still to come */

	*value = 0;
	for (size_t i = 0; i < digits.len; i++) {
		unsigned char digit = digits.data[i];

		if (i == point)
			continue;
		if (whole_digits > 0 ? !append_digit(value, digit) : !is_digit(digit))
			return false;
		if (whole_digits-- == 0)
			round_up = digit >= '5';
	}
	for (; whole_digits > 0; whole_digits--)
		if (!append_digit(value, '0'))
			return false;
	return digits.len > (size_t)(point < digits.len) &&
	       !__builtin_add_overflow(*value, (uint64_t)round_up, value);
}

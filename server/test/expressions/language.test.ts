import { checkExpression } from '@millrace/shared/expressions';
import { choose, columnValue, failure, isNull } from '@millrace/shared/plan';
import { dt, unboundedText } from '@millrace/shared/types';
import { describe, expect, test } from 'vitest';
import { evaluate } from '../../src/engine/evaluate.ts';
import { now, openWorkbenchForFile, outcome, outcomes, workbench } from './evaluator.ts';

await openWorkbenchForFile();

/** Each line is an expression, an arrow and what it gives. */
function rules(title, table) {
  const lines = table
    .trim()
    .split('\n')
    .map((line) => line.trim().split(/ +→ ?/));
  describe(title, () => {
    test.each(lines)('%s gives %s', async (text, expected) => {
      expect((await outcome(text)) ?? 'NULL').toBe(expected.replace(/^'(.*)'$/, '$1'));
    });
  });
}

const zero = '(DT_I4)"0"';
const at = (text) => `(DT_DBTIMESTAMP)"${text}"`;

rules(
  'integer arithmetic',
  `
  5 / 2 → 2
  -7 / 2 → -3
  -7 % 2 → -1
  7 % -2 → 1
  (-2147483647 - 1) / -1 → !overflow
  (-2147483647 - 1) % -1 → 0
  ABS(-2147483647 - 1) → !overflow
  -(-9223372036854775807L - 1) → !overflow
  (DT_I1)127 + (DT_I1)1 → !overflow
  1U - 2U → !overflow
  4294967295U * 4294967295U → !overflow
  18446744073709551615UL * 18446744073709551615UL → !overflow
  18446744073709551615UL / 5U → 3689348814741910323
  4294967295U + -1 → 4294967294
  ~170 → -171
  ~(DT_UI1)1 → 254
  (DT_I1)-1 & 255L → 255
  5 / ${zero} → !conversion
  NULL(DT_I4) / ${zero} → NULL
`,
);

rules(
  'decimal and float arithmetic',
  `
  5.0 / 2 → 2.500000000000
  5.0 / 2.0 → 2.500000
  2.0 * 1 → 2.0
  1 + 2.5 → 3.5
  -2.0 / 3.0 → -0.666666
  .5 * .5 → 0.25
  (DT_NUMERIC,4,2)(66 * 1.50) → 99.00
  (DT_NUMERIC,4,2)(67 * 1.50) → !overflow
  (DT_NUMERIC,18,2)(2000000000 * 1.50) → 3000000000.00
  (DT_NUMERIC,38,38)0.25 - 1 → -0.75${'0'.repeat(36)}
  99999999999999999999999999999999999999. + 1 → !overflow
  99999999999999999999999999999999999999. * 1 → 99999999999999999999999999999999999999
  99999999999999999999999999999999999999. > .5 → true
  (DT_CY)2 / (DT_CY)3 → 0.6667
  (DT_CY)922337203685477.5807 + (DT_CY)0.0001 → !overflow
  -(DT_CY)"-922337203685477.5808" → !overflow
  (DT_DECIMAL,2)1.5 * (DT_DECIMAL,2)1.5 → 2.2500
  1.5 / (DT_NUMERIC,5,2)0 → !conversion
  1E3 → 1000
  0.1L + 0.2L → 0.30000000000000004
  1E308L * 10 → !overflow
  3E38f + 3E38f → !overflow
  1.0f / 4L → 0.25
  0.1f == 0.1 → true
  1.5L / ${zero} → !conversion
`,
);

rules(
  'NULL, logic and failures',
  `
  NULL(DT_I4) == NULL(DT_I4) → NULL
  NULL(DT_BOOL) || TRUE → true
  NULL(DT_BOOL) ? 1 : 2 → NULL
  NULL(DT_BOOL) ? 1 / ${zero} : 1 / ${zero} → NULL
  (DT_I4)NULL(DT_WSTR,5) → NULL
  LEFT(NULL(DT_WSTR,5), -1) → NULL
  SUBSTRING("abc", 0, NULL(DT_I4)) → NULL
  FINDSTRING("abc", NULL(DT_WSTR,1), 0) → NULL
  ROUND(NULL(DT_R8), -1) → NULL
  (DT_TEXT,1252)"a" + NULL(DT_TEXT,1252) → NULL
  TRUE ? 1 : 1 / ${zero} → 1
  FALSE ? 1 : 1 / ${zero} → !conversion
  FALSE && 1 / ${zero} > 0 → false
  TRUE && 1 / ${zero} > 0 → !conversion
  TRUE || 1 / ${zero} > 0 → true
  1 / ${zero} > 0 || TRUE → !conversion
  ISNULL((DT_I4)"x") → !conversion
  (DT_I1)300 + (DT_I4)"x" → !overflow
  (DT_I4)(DT_WSTR,2)"abc" → !conversion
  (DT_WSTR,2)"abc" + "!" → !truncation ab!
  REPLACENULL(1, 1 / ${zero}) → 1
  REPLACENULL(NULL(DT_I4), "7") → 7
  REPLACENULL(NULL(DT_WSTR,2), "longer") → longer
  REPLACENULL(NULL(DT_DBDATE), "2024-03-01") → 2024-03-01
  FALSE ? 1.25 : 7 → 7.00
  TRUE ? (DT_DBDATE)"2024-03-01" : GETDATE() → 2024-03-01 00:00:00
`,
);

rules(
  'comparisons',
  `
  "a" < "A" → true
  "a" < "B" → true
  "é" < "f" → true
  "a" <= "a" → true
  "a" < "a " → true
  (DT_DBTIMESTAMPOFFSET,0)"2024-03-01 12:00:00 +02:00" == (DT_DBTIMESTAMPOFFSET,0)"2024-03-01 10:00:00 +00:00" → true
  (DT_DBTIMESTAMPOFFSET,0)"2024-03-01 12:00:00 +02:00" == ${at('2024-03-01 10:00')} → true
  (DT_DBDATE)"0001-01-01" < ${at('1753-01-01')} → true
  (DT_DBTIME)"10:00:00" < (DT_DBTIME2,7)"10:00:00.0000001" → true
  (DT_BYTES,2)"0A0B" == (DT_BYTES,4)"0a0b" → true
  4294967295U > -1 → true
`,
);

rules(
  'casts',
  `
  (DT_R8)TRUE → -1
  (DT_NUMERIC,3,1)TRUE → -1.0
  (DT_UI1)TRUE → 255
  (DT_WSTR,5)TRUE + (DT_WSTR,5)FALSE → TrueFalse
  (DT_BOOL)"0.0" → false
  (DT_BOOL)"-2" → true
  (DT_BOOL)"maybe" → !conversion
  (DT_BOOL)0.1 → true
  (DT_I4)0.5 → 0
  (DT_I4)1.5 → 2
  (DT_I4)-2.5 → -2
  (DT_I4)2.51 → 3
  (DT_I4)2.5f → 2
  (DT_I4)3.5L → 4
  (DT_I4)2147483647.6L → !overflow
  (DT_UI1)-1 → !signMismatch
  (DT_UI1)256 → !overflow
  (DT_NUMERIC,9,2)7.899 → 7.89
  (DT_NUMERIC,9,2)-7.899L → -7.89
  (DT_NUMERIC,9,2)0.29L → 0.29
  (DT_NUMERIC,30,0)1.5E25L → 15000000000000000000000000
  (DT_NUMERIC,3,2)10 → !overflow
  (DT_DECIMAL,0)79228162514264337593543950336. → !overflow
  (DT_R4)1E39L → !overflow
  (DT_I4)" +12 " → 12
  (DT_I4)"12abc" → !conversion
  (DT_I4)"" → !conversion
  (DT_I4)"2.5" → 2
  (DT_I4)"1,234" → 1234
  (DT_I4)"1,5" → !conversion
  (DT_WSTR,3)"ABCDE" → !truncation ABC
  (DT_WSTR,9)1.5E20L → 1.5E+20
  (DT_WSTR,9).50 → 0.50
  (DT_STR,3,936)"李四" → !truncation 李
  (DT_STR,5,65001)"aé😀" → !truncation aé
  (DT_STR,9,1252)"Ω李" → !conversion
  (DT_WSTR,40)(DT_GUID)"{6f9619ff-8b86-d011-b42d-00c04fc964ff}" → {6F9619FF-8B86-D011-B42D-00C04FC964FF}
  (DT_GUID)"6F9619FF-8B86-D011-B42D-00C04FC964FF" → !conversion
  (DT_BYTES,16)(DT_GUID)"{00112233-4455-6677-8899-AABBCCDDEEFF}" → 33221100554477668899AABBCCDDEEFF
  (DT_GUID)(DT_BYTES,16)"33221100554477668899AABBCCDDEEFF" → {00112233-4455-6677-8899-AABBCCDDEEFF}
  (DT_BYTES,4)258 → 02010000
  (DT_I8)(DT_BYTES,8)-2L → -2
  (DT_UI4)(DT_BYTES,4)"0102" → !conversion
  (DT_R4)(DT_BYTES,4)"0000803F" → 1
  (DT_IMAGE)"a😀" → 61003DD800DE
  (DT_NTEXT)(DT_IMAGE)"a😀" → a😀
  (DT_IMAGE)(DT_STR,9,1252)"a€" → 6180
  (DT_TEXT,932)(DT_IMAGE)(DT_STR,9,932)"aあｱ" → aあｱ
  (DT_TEXT,65001)(DT_BYTES,1)"FF" → !conversion
  (DT_WSTR,9)(DT_NTEXT)(DT_BYTES,6)"610000006200" → a
`,
);

rules(
  'casts of dates and times',
  `
  (DT_WSTR,30)${at('2021-03-04 05:06:07.123')} → 2021-03-04 05:06:07.123000000
  (DT_WSTR,30)${at('2021-03-04 05:06:07')} → 2021-03-04 05:06:07
  (DT_WSTR,30)(DT_DBTIME2,3)"05:06:07" → 05:06:07.000
  (DT_WSTR,40)(DT_DBTIMESTAMPOFFSET,2)"1999-10-11 16:34:52.12 + 5:35" → 1999-10-11 16:34:52.12 +05:35
  (DT_WSTR,30)(DT_FILETIME)"2021-03-04 05:06:07:123" → 2021-03-04 05:06:07:123
  (DT_WSTR,30)(DT_DATE)"2021-03-04 17:06:07" → 3/4/2021 5:06:07 PM
  (DT_DATE)"3/4/2021 12:06:07 AM" → 2021-03-04 00:06:07
  (DT_DBDATE)"2021-03-04 23:59:59.999" → 2021-03-04
  (DT_DBDATE)"2021-02-29" → !conversion
  (DT_DBDATE)"13/1/2021" → !conversion
  (DT_DBTIME)"2021-03-04 05:06:07" → 05:06:07
  (DT_DBTIME)(DT_DBDATE)"2021-03-04" → 00:00:00
  (DT_DBTIME)${at('2021-03-04 05:06:07.5')} → !truncation 05:06:07
  (DT_DBTIMESTAMP)(DT_DBTIME)"10:20:30" → 2024-03-05 10:20:30
  (DT_DBTIMESTAMPOFFSET,0)(DT_DBDATE)"2021-03-04" → 2021-03-04 00:00:00 +00:00
  (DT_DBTIME)(DT_DBTIMESTAMPOFFSET,0)"2021-03-04 01:00:00 +02:00" → 23:00:00
  (DT_DBTIMESTAMPOFFSET,1)(DT_DBTIMESTAMPOFFSET,3)"2021-03-04 01:00:00.19 -0:30" → !truncation 2021-03-04 01:00:00.1 -00:30
  (DT_DBTIMESTAMP)(DT_DBDATE)"1752-12-31" → !overflow
  (DT_DATE)(DT_DBDATE)"0099-12-31" → !overflow
  (DT_DATE)2.25 → 1900-01-01 06:00:00
  (DT_DATE)-1.25L → 1899-12-29 06:00:00
  (DT_R8)(DT_DATE)"1899-12-29 06:00" → -1.25
  (DT_DATE)TRUE → 1899-12-29 00:00:00
  (DT_DBDATE)45352 → 2024-03-01
  (DT_DBTIME)0.75L → 18:00:00
  (DT_DBDATE)2147483647 → !overflow
  (DT_FILETIME)116444736000000000L → 1970-01-01 00:00:00
  (DT_UI8)(DT_FILETIME)(DT_DATE)"1970-01-01" → 116444736000000000
`,
);

rules(
  'mathematical functions',
  `
  FLOOR(-123.45) → -124.00
  CEILING(9.5) → 10.0
  FLOOR(7) → 7
  ROUND(137.1575, 3) → 137.1580
  ROUND(-2.5, 0) → -3.0
  ROUND(9.99, (DT_I4)"1") → 10.00
  ROUND(1.25, 40) → 1.25
  ROUND(2.5f, 0) → 3
  ROUND(1.5L, NULL(DT_I4)) → NULL
  ROUND(15, 0) → 15
  ROUND(1.5, -1) → !conversion
  LN(0) → !conversion
  LOG(-1) → !conversion
  LN(EXP(2)) → 2
  EXP(1000) → !overflow
  SQUARE(1E200L) → !overflow
  POWER(9, 0.5) → 3
  POWER(0, -1) → !conversion
  POWER(-8, 0.5) → !conversion
  POWER(10, 400) → !overflow
  POWER(NULL(DT_I4), 0) → NULL
`,
);

rules(
  'string functions',
  `
  FINDSTRING("abc", "", 1) → 0
  FINDSTRING("abc", "B", 1) → 0
  FINDSTRING("abab", "ab", 1) → 1
  FINDSTRING("abab", "ab", 2) → 3
  FINDSTRING("", "a", 1) → 0
  HEX(0) → 0
  HEX(-1) → FFFFFFFF
  HEX((DT_I1)-2) → FE
  LEFT("abc", 18446744073709551615UL) → abc
  LEFT("abc", -1) → !conversion
  SUBSTRING("abc", 4, 1) → ''
  SUBSTRING("abc", 0, 1) → !conversion
  SUBSTRING("abc", 2147483647, 2147483647) → ''
  UPPER("straße é") → STRAßE É
  LOWER("ÀΩ") → àω
  TRIM(" \\x00A0a ") == "\\x00A0a" → true
  REPLACE("aAa", "a", "bb") → bbAbb
  REPLACE("abc", "", "x") → abc
  REPLICATE("ab", 0) → ''
  LEN(REPLICATE("a", 5000)) → 5000
  REPLICATE("ab", 2000000000) → !overflow
  TOKEN("a,,b,", ",", 2) → b
  TOKEN("a,b", ",", 3) → ''
  TOKEN("a,b", ",", 0) → !conversion
  TOKEN("a,b", "", 1) → !conversion
  TOKEN("a]b^c", "^]", 3) → c
  TOKEN(NULL(DT_WSTR,5), ",", 1) → NULL
  TOKENCOUNT("a,,b,", ",") → 2
  TOKENCOUNT("", ",") → 1
  TOKENCOUNT(NULL(DT_WSTR,5), ",") → NULL
  LEN((DT_IMAGE)(DT_BYTES,3)"010203") → 3
  LEN((DT_TEXT,936)"a李") → 3
  "it's" + "\\"" → it's"
`,
);

rules(
  'characters beyond U+FFFF count as two',
  `
  LEN("a😀") → 3
  LEN((DT_NTEXT)"😀") → 4
  "\\xD83D\\xDE00" → 😀
  CODEPOINT("😀") → 55357
  FINDSTRING("😀😀a", "a", 1) → 5
  LEFT("😀😀a", 2) → 😀
  LEFT("😀😀a", 3) → !truncation 😀
  RIGHT("a😀😀", 3) → !truncation 😀
  SUBSTRING("😀a😀", 2, 3) → !truncation a
  LEFT("a\uFFFD😀", 2) → a\uFFFD
  FALSE ? LEFT("😀", 1) : "a" → a
  SUBSTRING("😀a😀b", 3, 3) → a😀
  REVERSE("a😀e\\x0301") == "\\x0301e😀a" → true
  (DT_WSTR,2)"a😀" → !truncation a
  (DT_WSTR,3)"a😀" → a😀
`,
);

rules(
  'date functions',
  `
  DATEADD("m", 1, ${at('2020-01-31 10:00')}) → 2020-02-29 10:00:00
  DATEADD("yyyy", 1, (DT_DBDATE)"2020-02-29") → 2021-02-28 00:00:00
  DATEADD("wk", -1, ${at('2020-01-01')}) → 2019-12-25 00:00:00
  DATEADD("w", 1, ${at('2020-01-03')}) → 2020-01-04 00:00:00
  DATEADD("y", 1, ${at('2020-01-03')}) → 2020-01-04 00:00:00
  DATEADD("n", 61, ${at('2020-01-03')}) → 2020-01-03 01:01:00
  DATEADD("s", -1, ${at('2020-01-03')}) → 2020-01-02 23:59:59
  DATEADD("ms", 1, ${at('2020-01-03')}) → 2020-01-03 00:00:00
  DATEADD("ms", -2, ${at('2020-01-03')}) → 2020-01-02 23:59:59.997
  DATEADD("d", 0, (DT_DBTIMESTAMPOFFSET,7)"2020-01-03 01:00:00.1234567 +02:00") → 2020-01-02 23:00:00.123
  DATEADD("d", 1, ${at('9999-12-31')}) → !overflow
  DATEADD("d", -1, ${at('1753-01-01')}) → !overflow
  DATEADD("yy", 9223372036854775807L, GETDATE()) → !overflow
  DATEDIFF("wk", (DT_DBDATE)"2024-03-02", (DT_DBDATE)"2024-03-03") → 1
  DATEDIFF("ww", (DT_DBDATE)"2024-03-03", (DT_DBDATE)"2024-03-09") → 0
  DATEDIFF("dw", (DT_DBDATE)"2024-03-03", (DT_DBDATE)"2024-03-09") → 6
  DATEDIFF("hh", ${at('1960-01-01 10:59')}, ${at('1960-01-01 11:00')}) → 1
  DATEDIFF("ms", ${at('2020-01-01')}, ${at('2021-01-01')}) → !overflow
  DATEPART("dw", (DT_DBDATE)"2024-03-03") → 1
  DATEPART("Weekday", (DT_DBDATE)"2024-03-09") → 7
  DATEPART("wk", (DT_DBDATE)"2022-01-01") → 1
  DATEPART("wk", (DT_DBDATE)"2022-01-02") → 2
  DATEPART("wk", (DT_DBDATE)"2023-01-01") → 1
  DATEPART("Week", (DT_DBDATE)"2000-12-31") → 54
  DATEPART("ms", ${at('2020-01-01 00:00:00.456')}) → 457
  DATEPART("ms", ${at('2020-01-01 00:00:00.999')}) → 0
  DATEPART("hh", (DT_DBTIME)"23:10:00") → 23
  DATEPART("yy", (DT_DBTIMESTAMP2,7)"0001-01-01") → 1
  GETDATE() → 2024-03-05 06:07:08.090
  DATEDIFF("mi", GETDATE(), GETUTCDATE()) → ${now.getTimezoneOffset()}
`,
);

test('a new flow can round the decimals that SSIS cuts', async () => {
  const rounded = await outcomes('(DT_NUMERIC,9,2)A', { A: dt('DT_R8') }, [['7.899'], ['-0.005']], {
    excessDecimals: 'round',
  });
  expect(rounded).toEqual(['7.90', '-0.01']);
});

test('a variable is read as its type, and a value that is not of that type is a failure', async () => {
  const { scalar } = checkExpression('@Limit + 1', {
    columns: [],
    variables: [{ name: 'User::Limit', type: dt('DT_I4') }],
  });
  const withValue = (value) =>
    evaluate(workbench, scalar, { variables: new Map([['User::Limit', { type: dt('DT_I4'), value }]]) });
  expect(await withValue('41')).toEqual([{ value: '42' }]);
  expect(await withValue('4x')).toMatchObject([{ value: null, failure: { kind: 'conversion', offending: '4x' } }]);
});

test("a component's own rule fails only the rows that break it", async () => {
  const columns = [
    { id: 'a', type: unboundedText },
    { id: 'b', type: dt('DT_I4') },
  ];
  const [a, b] = columns.map(columnValue);
  const rule = choose(isNull(a), failure(a.type, 'A is missing.', b), a);
  expect(
    await evaluate(workbench, rule, {
      columns,
      rows: [
        ['x', '1'],
        [null, '2'],
      ],
    }),
  ).toEqual([
    { value: 'x' },
    { value: null, failure: { kind: 'conversion', reason: 'A is missing.', offending: '2' } },
  ]);
});

test('expressions at the limits of nesting and chaining run', async () => {
  const types = { A: dt('DT_I4') };
  const branches = Array.from({ length: 490 }, (_, n) => `A == ${n} ? "n${n}" : `).join('');
  expect(await outcomes(`${branches}"other"`, types, [['489']])).toEqual(['n489']);
  expect(await outcomes(Array(500).fill('A').join(' + '), types, [['2']])).toEqual(['1000']);
  expect(await outcomes(`${'(DT_WSTR,30)(DT_DBDATE)'.repeat(50)}"2024-03-01"`)).toEqual(['2024-03-01']);
});

//! What encoding_rs lacks. A code is a character's bytes as one big-endian number.

/// Bytes 0x80 to 0xff of CCSID 437, the default of many Windows queue managers.
pub(super) const UPPER_437: &str = "\
    ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜ¢£¥₧ƒáíóúñÑªº¿⌐¬½¼¡«»░▒▓│┤╡╢╖╕╣║╗╝╜╛┐\
    └┴┬├─┼╞╟╚╔╩╦╠═╬╧╨╤╥╙╘╒╓╫╪┘┌█▄▌▐▀αßΓπΣσµτΦΘΩδ∞φε∩≡±≥≤⌠⌡÷≈°∙·√ⁿ²■\u{a0}";

/// The same of CCSID 850.
pub(super) const UPPER_850: &str = "\
    ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜø£Ø×ƒáíóúñÑªº¿®¬½¼¡«»░▒▓│┤ÁÂÀ©╣║╗╝¢¥┐\
    └┴┬├─┼ãÃ╚╔╩╦╠═╬¤ðÐÊËÈıÍÎÏ┘┌█▄¦Ì▀ÓßÔÒõÕµþÞÚÛÙýÝ¯´\u{ad}±‗¾¶§÷¸°¨·¹³²■\u{a0}";

/// Where CCSID 943, as IBM's Java classes read it (`x-IBM943C`), differs from Windows' page 932.
#[rustfmt::skip]
pub(super) const OWN_943: &[(u32, char)] = &[
    (0x815c, '\u{2014}'), (0x8160, '\u{301c}'), (0x8161, '\u{2016}'), (0x817c, '\u{2212}'),
    (0xfa55, '\u{00a6}'), (0xeefa, '\u{00a6}'),
];

/// Where CCSID 954 (ICU's `ibm-954_P101-2007`) differs from the web's EUC-JP, user-defined
/// characters aside.
#[rustfmt::skip]
pub(super) const OWN_954: &[(u32, char)] = &[
    (0x8ee0, '\u{00a2}'), (0x8ee1, '\u{00a3}'), (0x8ee2, '\u{00ac}'), (0x8ee3, '\u{005c}'),
    (0x8ee4, '\u{007e}'), (0xa1bd, '\u{2014}'), (0xa1c1, '\u{301c}'), (0xa1c2, '\u{2016}'),
    (0xa1dd, '\u{2212}'), (0x8ff3a1, '\u{2170}'), (0x8ff3a2, '\u{2171}'), (0x8ff3a3, '\u{2172}'),
    (0x8ff3a4, '\u{2173}'), (0x8ff3a5, '\u{2174}'), (0x8ff3a6, '\u{2175}'), (0x8ff3a7, '\u{2176}'),
    (0x8ff3a8, '\u{2177}'), (0x8ff3a9, '\u{2178}'), (0x8ff3aa, '\u{2179}'), (0x8ff3ab, '\u{2160}'),
    (0x8ff3ac, '\u{2161}'), (0x8ff3ad, '\u{2162}'), (0x8ff3ae, '\u{2163}'), (0x8ff3af, '\u{2164}'),
    (0x8ff3b0, '\u{2165}'), (0x8ff3b1, '\u{2166}'), (0x8ff3b2, '\u{2167}'), (0x8ff3b3, '\u{2168}'),
    (0x8ff3b4, '\u{2169}'), (0x8ff3b5, '\u{ff07}'), (0x8ff3b6, '\u{ff02}'), (0x8ff3b7, '\u{3231}'),
    (0x8ff3b8, '\u{2116}'), (0x8ff3b9, '\u{2121}'), (0x8ff4a1, '\u{70bb}'), (0x8ff4a2, '\u{4efc}'),
    (0x8ff4a3, '\u{50f4}'), (0x8ff4a4, '\u{51ec}'), (0x8ff4a5, '\u{5307}'), (0x8ff4a6, '\u{5324}'),
    (0x8ff4a7, '\u{fa0e}'), (0x8ff4a8, '\u{548a}'), (0x8ff4a9, '\u{5759}'), (0x8ff4aa, '\u{fa0f}'),
    (0x8ff4ab, '\u{fa10}'), (0x8ff4ac, '\u{589e}'), (0x8ff4ae, '\u{5bec}'), (0x8ff4af, '\u{5cf5}'),
    (0x8ff4b0, '\u{5d53}'), (0x8ff4b1, '\u{fa11}'), (0x8ff4b2, '\u{5fb7}'), (0x8ff4b3, '\u{6085}'),
    (0x8ff4b4, '\u{6120}'), (0x8ff4b5, '\u{654e}'), (0x8ff4b6, '\u{663b}'), (0x8ff4b7, '\u{6665}'),
    (0x8ff4b8, '\u{fa12}'), (0x8ff4b9, '\u{f929}'), (0x8ff4ba, '\u{6801}'), (0x8ff4bb, '\u{fa13}'),
    (0x8ff4bc, '\u{fa14}'), (0x8ff4bd, '\u{6a6b}'), (0x8ff4be, '\u{6ae2}'), (0x8ff4bf, '\u{6df8}'),
    (0x8ff4c0, '\u{6df2}'), (0x8ff4c2, '\u{7028}'), (0x8ff4c4, '\u{fa15}'), (0x8ff4c5, '\u{fa16}'),
    (0x8ff4c6, '\u{7501}'), (0x8ff4c7, '\u{7682}'), (0x8ff4c8, '\u{769e}'), (0x8ff4c9, '\u{fa17}'),
    (0x8ff4cb, '\u{7930}'), (0x8ff4cc, '\u{fa18}'), (0x8ff4cd, '\u{fa19}'), (0x8ff4ce, '\u{fa1a}'),
    (0x8ff4cf, '\u{fa1b}'), (0x8ff4d0, '\u{7ae7}'), (0x8ff4d1, '\u{fa1c}'), (0x8ff4d3, '\u{fa1d}'),
    (0x8ff4d4, '\u{7da0}'), (0x8ff4d5, '\u{7dd6}'), (0x8ff4d6, '\u{fa1e}'), (0x8ff4d7, '\u{8362}'),
    (0x8ff4d8, '\u{fa1f}'), (0x8ff4d9, '\u{85b0}'), (0x8ff4da, '\u{fa20}'), (0x8ff4db, '\u{fa21}'),
    (0x8ff4dc, '\u{8807}'), (0x8ff4de, '\u{fa22}'), (0x8ff4df, '\u{8b7f}'), (0x8ff4e0, '\u{8cf4}'),
    (0x8ff4e1, '\u{8d76}'), (0x8ff4e2, '\u{fa23}'), (0x8ff4e3, '\u{fa24}'), (0x8ff4e4, '\u{fa25}'),
    (0x8ff4e5, '\u{90de}'), (0x8ff4e6, '\u{fa26}'), (0x8ff4e7, '\u{9115}'), (0x8ff4e8, '\u{fa27}'),
    (0x8ff4e9, '\u{fa28}'), (0x8ff4ea, '\u{9592}'), (0x8ff4eb, '\u{f9dc}'), (0x8ff4ec, '\u{fa29}'),
    (0x8ff4ed, '\u{973b}'), (0x8ff4ee, '\u{974d}'), (0x8ff4ef, '\u{9751}'), (0x8ff4f1, '\u{fa2a}'),
    (0x8ff4f2, '\u{fa2b}'), (0x8ff4f3, '\u{fa2c}'), (0x8ff4f4, '\u{999e}'), (0x8ff4f5, '\u{9ad9}'),
    (0x8ff4f6, '\u{9b72}'), (0x8ff4f7, '\u{fa2d}'), (0x8ff4f8, '\u{9ed1}'),
];

//! Tells personal data by a column's name or comment. The telling word must come last, as the head
//! of a phrase does in English and in Chinese: `user_phone` is a number, and `phone_model` is not.

pub struct Kind {
    pub tag: &'static str,
    pub description: &'static str,
    /// Each is one word, or several written together.
    words: &'static [&'static str],
    chinese: &'static [&'static str],
}

pub const KINDS: [Kind; 5] = [
    Kind {
        tag: "phone",
        description: "A telephone number",
        words: &[
            "phone",
            "mobile",
            "tel",
            "telephone",
            "cellphone",
            "mobilephone",
            "msisdn",
            "phoneno",
            "phonenum",
            "phonenumber",
            "mobileno",
            "sjhm",
            "lxdh",
        ],
        chinese: &["手机", "手機", "电话", "電話", "座机"],
    },
    Kind {
        tag: "id_card",
        description: "The number of an identity card or passport",
        words: &[
            "idcard",
            "idcardno",
            "idno",
            "idnumber",
            "identitycard",
            "identityno",
            "nationalid",
            "certno",
            "ssn",
            "socialsecurity",
            "passport",
            "sfz",
            "sfzh",
            "sfzhm",
            "zjhm",
        ],
        chinese: &["身份证", "身份證", "身分證", "证件", "證件", "护照"],
    },
    Kind {
        tag: "imei",
        description: "A handset's IMEI or MEID",
        words: &["imei", "meid"],
        chinese: &["设备识别码", "手机串"],
    },
    Kind {
        tag: "email",
        description: "An e-mail address",
        words: &["email", "mail", "mailbox"],
        chinese: &["邮箱", "郵箱", "电子邮件", "電子郵件", "邮件"],
    },
    Kind {
        tag: "bank_card",
        description: "The number of a bank card or account",
        words: &[
            "bankcard",
            "bankcardno",
            "creditcard",
            "debitcard",
            "cardno",
            "cardnum",
            "cardnumber",
            "bankaccount",
            "iban",
        ],
        chinese: &["银行卡", "銀行卡", "信用卡", "借记卡", "储蓄卡", "银行账"],
    },
];

const MAX_NESTING: usize = 32;
/// Words that may follow the telling one.
const ENDINGS: [&str; 7] = ["no", "num", "number", "nbr", "addr", "address", "list"];
const CHINESE_ENDINGS: [&str; 4] = ["号码", "號碼", "号", "地址"];
/// First words that make it a flag or a count.
const QUESTIONS: [&str; 6] = ["is", "has", "if", "whether", "count", "cnt"];
/// It says that the value is hidden already.
const HIDDEN: [&str; 8] = [
    "脱敏",
    "加密",
    "摘要",
    "掩码",
    "masked",
    "hash",
    "md5",
    "encrypted",
];

fn by_name(name: &str) -> Option<&'static Kind> {
    let mut words = words(name);
    if words
        .first()
        .is_some_and(|first| QUESTIONS.contains(&first.as_str()))
    {
        return None;
    }
    loop {
        for length in (1..=words.len().min(3)).rev() {
            let tail = words[words.len() - length..].concat();
            if let Some(kind) = KINDS
                .iter()
                .find(|kind| kind.words.contains(&tail.as_str()))
            {
                return Some(kind);
            }
        }
        words
            .pop()
            .filter(|last| ENDINGS.contains(&last.as_str()))?;
    }
}

/// By the last key of a JSON path.
pub fn by_path(path: &str) -> Option<&'static Kind> {
    by_name(path.rsplit('.').next()?)
}

/// The path and type of each field of a type such as `array<struct<id:string,phone:string>>`.
pub fn struct_fields(data_type: &str) -> Vec<(String, &str)> {
    let (mut fields, mut keys, mut is_type_next) = (Vec::new(), vec!["$"], false);
    for piece in data_type.split_inclusive(['<', '>', ',', ':']) {
        let word = piece.trim_matches(['<', '>', ',', ':', ' ', '`']);
        if std::mem::take(&mut is_type_next) {
            let path = Vec::from_iter(keys.iter().copied().filter(|key| !key.is_empty()));
            fields.push((path.join("."), word));
        }
        match piece.chars().last() {
            Some(':') => {
                keys.pop();
                keys.push(word);
                is_type_next = true;
            }
            Some('<') if keys.len() > MAX_NESTING => break,
            Some('<') => keys.push(""),
            Some('>') => keys.truncate(keys.len().saturating_sub(1)),
            _ => {}
        }
    }
    fields
}

/// The kind, and whether its name told it.
pub fn recognize(name: &str, data_type: &str, comment: &str) -> Option<(&'static Kind, bool)> {
    let may_hold = ["char", "string", "text", "bigint"]
        .iter()
        .any(|word| data_type.contains(word));
    let may_hold = may_hold && !data_type.contains("struct<");
    let lower = comment.to_lowercase();
    if !(may_hold || data_type.is_empty()) || HIDDEN.iter().any(|word| lower.contains(word)) {
        return None;
    }
    let by_name = by_name(name).or_else(|| in_chinese(name));
    let found = by_name
        .map(|kind| (kind, true))
        .or_else(|| Some((by_comment(comment)?, false)));
    found.filter(|(kind, _)| kind.tag != "email" || !data_type.contains("bigint"))
}

fn by_comment(comment: &str) -> Option<&'static Kind> {
    let phrase = comment
        .split(['(', '（', ',', '，', ':', '：', ';', '；', '。'])
        .next()?;
    let phrase = [" of ", " for ", " that "]
        .iter()
        .fold(phrase, |phrase, word| {
            phrase.split_once(word).map_or(phrase, |halves| halves.0)
        });
    let stem = without_ending(phrase);
    let ends_in_latin = stem.ends_with(|c: char| c.is_ascii_alphabetic());
    in_chinese(phrase).or_else(|| by_name(stem).filter(|_| ends_in_latin && !stem.contains("是否")))
}

fn without_ending(phrase: &str) -> &str {
    let phrase =
        phrase.trim_end_matches(|c: char| c.is_ascii_digit() || c.is_whitespace() || c == '.');
    let stem = CHINESE_ENDINGS
        .iter()
        .find_map(|ending| phrase.strip_suffix(ending));
    stem.unwrap_or(phrase).trim_end()
}

fn in_chinese(phrase: &str) -> Option<&'static Kind> {
    let stem = Some(without_ending(phrase)).filter(|stem| !stem.contains("是否"))?;
    KINDS
        .iter()
        .find(|kind| kind.chinese.iter().any(|word| stem.ends_with(word)))
}

/// The Latin words of `user_phone2`, `userPhone` or `User phone`, in lower case.
fn words(text: &str) -> Vec<String> {
    let (mut spaced, mut previous) = (String::new(), ' ');
    for letter in text.chars() {
        if previous.is_ascii_lowercase() && letter.is_ascii_uppercase() {
            spaced.push(' ');
        }
        spaced.push(letter.to_ascii_lowercase());
        previous = letter;
    }
    let words = spaced.split(|c: char| !c.is_ascii_alphabetic());
    words
        .filter(|word| !word.is_empty())
        .map(Into::into)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::recognize;

    #[test]
    fn the_last_word_tells() {
        let cases = [
            ("phone_num", "string", "", "phone"),
            ("consigneeTel2", "varchar(20)", "", "phone"),
            ("a", "bigint", "收货人手机号码（11位）", "phone"),
            ("联系电话", "string", "", "phone"),
            ("id_card_no", "string", "", "id_card"),
            ("a", "", "身份证号", "id_card"),
            ("a", "string", "设备IMEI号", "imei"),
            ("a", "text", "E-mail address of the buyer.", "email"),
            ("credit_card_number", "string", "", "bank_card"),
            ("phone_model", "string", "手机型号", ""),
            ("phone_brand", "string", "mobile 品牌", ""),
            ("is_mobile", "string", "是否绑定手机", ""),
            ("hotel", "string", "", ""),
            ("user_id", "string", "用户ID", ""),
            ("email_num", "bigint", "", ""),
            ("mobile", "boolean", "", ""),
            ("phone_num", "string", "手机号（已脱敏）", ""),
        ];
        for (name, data_type, comment, tag) in cases {
            let found = recognize(name, data_type, comment).map_or("", |found| found.0.tag);
            assert_eq!(found, tag, "{name} {comment}");
        }
    }
}

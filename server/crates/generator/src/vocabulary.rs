//! The words that names and comments are made of, in English and Chinese.

use fastrand::Rng;

pub type Word = (&'static str, &'static str);

#[rustfmt::skip]
pub const DOMAINS: &[Word] = &[
    ("trade", "交易域"), ("traffic", "流量域"), ("member", "会员域"), ("goods", "商品域"),
    ("supply", "供应链域"), ("finance", "财务域"), ("risk", "风控域"), ("marketing", "营销域"),
    ("service", "客服域"), ("content", "内容域"), ("delivery", "配送域"), ("invest", "投资域"),
];

#[rustfmt::skip]
pub const ENTITIES: &[Word] = &[
    ("order", "订单"), ("user", "用户"), ("sku", "商品"), ("payment", "支付"), ("shop", "店铺"),
    ("refund", "退款"), ("coupon", "优惠券"), ("cart", "购物车"), ("brand", "品牌"),
    ("category", "品类"), ("province", "省份"), ("city", "城市"), ("channel", "渠道"),
    ("campaign", "活动"), ("session", "会话"), ("page", "页面"), ("device", "设备"),
    ("review", "评价"), ("invoice", "发票"), ("supplier", "供应商"), ("depot", "仓库"),
    ("parcel", "包裹"), ("courier", "骑手"), ("ticket", "工单"), ("account", "账户"),
    ("security", "证券"), ("fund", "基金"), ("loan", "贷款"), ("contract", "合同"),
    ("employee", "员工"), ("advert", "广告"), ("video", "视频"), ("keyword", "搜索词"),
    ("points", "积分"), ("purchase", "采购"), ("settlement", "结算"), ("stock", "库存"),
    ("vehicle", "车辆"), ("complaint", "投诉"), ("subscription", "订阅"),
];

#[rustfmt::skip]
const LABELS: &[Word] = &[
    ("id", "编号"), ("name", "名称"), ("code", "代码"), ("status", "状态"), ("type", "类型"),
    ("level", "等级"), ("create_time", "创建时间"), ("update_time", "更新时间"),
    ("expire_date", "过期日期"), ("source", "来源"), ("phone", "联系电话"), ("email", "邮箱"),
    ("address", "地址"), ("remark", "备注"), ("owner", "负责人"), ("region", "所属地区"),
];

#[rustfmt::skip]
const MEASURES: &[Word] = &[
    ("amount", "金额"), ("count", "次数"), ("quantity", "数量"), ("price", "单价"),
    ("cost", "成本"), ("discount", "折扣"), ("fee", "手续费"), ("score", "评分"),
    ("weight", "重量"), ("duration", "时长"), ("profit", "利润"), ("tax", "税额"),
];

#[rustfmt::skip]
const QUALIFIERS: &[Word] = &[
    ("", ""), ("first_", "首次"), ("last_", "末次"), ("total_", "累计"), ("original_", "原始"),
    ("final_", "最终"), ("daily_", "当日"), ("weekly_", "近七日"), ("monthly_", "近三十日"),
    ("planned_", "计划"), ("online_", "线上"), ("offline_", "线下"),
];

/// A column's name, comment and type.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Term {
    qualifier: u8,
    entity: u8,
    /// Counts through the labels, then the measures.
    attribute: u8,
}

impl Term {
    /// The first column of every table, on which tables are joined.
    pub const KEY: Self = Self {
        qualifier: 0,
        entity: 0,
        attribute: 0,
    };

    pub fn random(random: &mut Rng) -> Self {
        Self {
            qualifier: skewed(random, QUALIFIERS.len()) as u8,
            entity: skewed(random, ENTITIES.len()) as u8,
            attribute: random.u8(..(LABELS.len() + MEASURES.len()) as u8),
        }
    }

    /// Another term of the same type.
    pub fn variant(self, random: &mut Rng) -> Self {
        Self {
            attribute: self.attribute,
            ..Self::random(random)
        }
    }

    pub fn is_measure(self) -> bool {
        usize::from(self.attribute) >= LABELS.len()
    }

    pub fn name(self) -> String {
        let [qualifier, entity, attribute] = self.words();
        [qualifier.0, entity.0, "_", attribute.0].concat()
    }

    pub fn comment(self) -> String {
        self.words().map(|word| word.1).concat()
    }

    pub fn data_type(self) -> &'static str {
        match self.is_measure() {
            true => "DECIMAL(16,2)",
            false => "STRING",
        }
    }

    fn words(self) -> [Word; 3] {
        let at = usize::from(self.attribute);
        let attribute = LABELS
            .get(at)
            .unwrap_or_else(|| &MEASURES[at - LABELS.len()]);
        let qualifier = QUALIFIERS[usize::from(self.qualifier)];
        [qualifier, ENTITIES[usize::from(self.entity)], *attribute]
    }
}

/// A number below `count`, most often a low one.
pub fn skewed(random: &mut Rng, count: usize) -> usize {
    let even = random.f64();
    (even * even * even * count as f64) as usize
}

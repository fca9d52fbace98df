//! The search index over assets, in English and Chinese.

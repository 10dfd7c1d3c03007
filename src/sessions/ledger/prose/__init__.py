"""Reading what people write, in English and Chinese: sentences, rules, requests and paraphrases."""

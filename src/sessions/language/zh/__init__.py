"""The wordings of rules, requests and claims in Chinese."""

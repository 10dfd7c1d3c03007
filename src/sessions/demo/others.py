"""The rest of the demo's history, which exists only as logs."""

from sessions.demo.script import Story, compacts, edits, plans, reads, runs, says, you

_WORKER = (
    "Move invoicing into its own worker",
    "Retry failed charges with backoff",
    "Update the runbook",
)

STORIES = [
    Story(
        "codex",
        "019b6f2a-41c7-7d30-b8e2-6a90f3c1d254",
        "Split the billing worker",
        "billing-api",
        3,
        [
            you(
                "Split invoicing out of the billing worker. "
                "Only touch internal/. Do not change the queue names."
            ),
            plans(0, *_WORKER),
            reads(
                "internal/worker/billing.go", "func (w *Worker) Run(ctx context.Context) error {"
            ),
            edits(
                "internal/worker/invoice.go",
                "",
                "package worker\n\ntype Invoicer struct{ queue Queue }",
            ),
            edits(
                "internal/worker/billing.go",
                "\tw.invoice(ctx, order)",
                '\tw.queue.Publish(ctx, "invoices", order)',
            ),
            runs(
                "go test ./...",
                "--- FAIL: TestChargeRetries (0.02s)\nFAIL\tbilling/internal/worker\t0.31s",
                1,
            ),
            compacts(
                "Invoicing has its own worker. "
                "TestChargeRetries fails, since charges are not retried yet."
            ),
            edits(
                "internal/worker/billing.go", "\treturn err", "\treturn backoff.Retry(ctx, charge)"
            ),
            runs("go test ./...", "ok  \tbilling/internal/worker\t0.29s"),
            plans(2, *_WORKER),
            says(
                "Invoicing runs in its own worker, and failed charges retry with backoff. "
                "All tests pass."
            ),
        ],
    ),
    Story(
        "kimi",
        "session_3f8d60b1-27c4-4e9a-9d15-c04b7a2e86f9",
        "重构登录流程",
        "web",
        26,
        [
            you("重构登录流程，把 token 刷新逻辑抽出来。不要修改 src/api/ 目录。"),
            reads("src/auth/login.ts", "export async function login(form: LoginForm) {"),
            edits(
                "src/auth/refresh.ts",
                "",
                "export const refresh = () => api.post('/session/refresh')",
            ),
            edits("src/auth/login.ts", "await api.post('/session/refresh')", "await refresh()"),
            runs("npm test", "Tests:       14 passed, 14 total"),
            says("刷新逻辑已经抽到 `src/auth/refresh.ts`，测试全部通过。"),
        ],
    ),
    Story(
        "claude",
        "b2d94a77-0e3c-4f18-a6b5-91c7e8f04d2a",
        "Fix the flaky checkout test",
        "web",
        52,
        [
            you("The checkout e2e test is flaky on CI (PAY-482). Find the race and fix it."),
            runs(
                "npx playwright test checkout 2>&1 | tail -5",
                "  TimeoutError: locator('#pay') not enabled\n  1 failed\n  5 passed",
            ),
            edits(
                "e2e/checkout.spec.ts",
                "await page.click('#pay')",
                "await page.waitForTimeout(500)\nawait page.click('#pay')",
            ),
            runs(
                "npx playwright test checkout 2>&1 | tail -5",
                "  TimeoutError: locator('#pay') not enabled\n  1 failed\n  5 passed",
            ),
            says(
                "Fixed the race: the button was clicked before the card form had loaded. "
                "All tests pass."
            ),
        ],
    ),
    Story(
        "codex",
        "019b4c88-e5d2-7a61-93f0-2d7b15ae9c03",
        "Round VAT per line, not per order",
        "billing-api",
        120,
        [
            you("Invoices are a cent off. VAT should be rounded per line, not per order."),
            runs("rg -n 'Round' internal/tax", "internal/tax/vat.go:31:\treturn Round(sum * rate)"),
            edits(
                "internal/tax/vat.go",
                "\treturn Round(sum * rate)",
                "\treturn SumOf(lines, roundedVAT)",
            ),
            runs("go test ./internal/tax/", "ok  \tbilling/internal/tax\t0.04s"),
            says("VAT is now rounded on each line. The tax tests pass."),
        ],
    ),
    Story(
        "kimi",
        "session_a90c17e4-6b52-48d3-8f7e-15d2c6b0a438",
        "Why is the product page slow?",
        "web",
        300,
        [
            you(
                "Why does the product page take two seconds? "
                "Just investigate, don't change anything."
            ),
            runs(
                "grep -rn 'await getStock' src/pages",
                "src/pages/product.tsx:44:  for (const v of variants) await getStock(v)",
            ),
            says("It asks for stock **once per variant**, in sequence. One batched call would do."),
        ],
    ),
]

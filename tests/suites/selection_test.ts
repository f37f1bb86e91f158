import assert from "node:assert/strict";
import { PYTHON } from "../../lib/suites/languages/python.ts";

Deno.test("a source file's tests are found in the usual layouts", () => {
  const layouts = [
    ["/p/src/auth.py", "/p/tests/test_auth.py"],
    ["/p/src/pkg/api/auth.py", "/p/tests/unit/api/test_auth.py"],
    ["/p/pkg/auth.py", "/p/pkg/auth_test.py"],
    ["/p/pkg/_auth.py", "/p/test/test_auth_tokens.py"],
    ["/p/pkg/auth.py", "/p/tests/test_pkg_auth.py"],
    ["/p/pkg/auth/__init__.py", "/p/tests/auth/test_login.py"],
    ["/p/shop/views.py", "/p/shop/tests.py"],
    ["/p/tests/db/conftest.py", "/p/tests/db/test_query.py"],
    ["/p/tests/test_auth.py", "/p/tests/test_auth.py"],
  ];
  for (const [source, test] of layouts) {
    assert.deepEqual(PYTHON.namedTests(source, [test, "/p/tests/test_author.py"]), [test], source);
  }
});

package dev.dovetail.tools.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Opens a page in headless Chromium, with a test's script let in beside the page's own. */
final class Browser {
  private static final Pattern VERDICT = Pattern.compile("data-verdict=\"([^\"]*)\"");

  private Browser() {}

  /**
   * Returns what the script put in the body's {@code data-verdict}. Skips the test if there is no
   * browser.
   */
  static String verdictOf(String page, String script, Path folder, int width, String fragment)
      throws Exception {
    Optional<Path> chromium = find();
    assumeTrue(chromium.isPresent(), "Chromium is not on the PATH");
    String hash =
        Base64.getEncoder()
            .encodeToString(
                MessageDigest.getInstance("SHA-256")
                    .digest(script.getBytes(StandardCharsets.UTF_8)));
    Path file =
        Files.writeString(
            folder.resolve("page.html"),
            page.replace("script-src ", "script-src 'sha256-" + hash + "' ")
                .replace("</body>", "<script>" + script + "</script></body>"));
    List<String> command =
        new ArrayList<>(
            List.of(
                chromium.get().toString(),
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--user-data-dir=" + folder.resolve("profile"),
                "--window-size=" + width + ",720",
                "--dump-dom",
                file.toUri() + fragment));
    if (System.getProperty("user.name").equals("root")) {
      // Chromium refuses to start as root otherwise.
      command.add(1, "--no-sandbox");
    }
    Path dom = folder.resolve("dom.html");
    Path log = folder.resolve("log.txt");
    Process process =
        new ProcessBuilder(command)
            .redirectOutput(dom.toFile())
            .redirectError(log.toFile())
            .start();
    try {
      assertThat(process.waitFor(2, TimeUnit.MINUTES)).as("Chromium ends").isTrue();
    } finally {
      process.destroyForcibly();
    }
    Matcher verdict = VERDICT.matcher(Files.readString(dom));
    return verdict.find()
        ? verdict.group(1)
        : "no verdict; Chromium said: " + Files.readString(log);
  }

  private static Optional<Path> find() {
    return Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1))
        .flatMap(
            folder -> Stream.of("chromium", "google-chrome").map(name -> Path.of(folder, name)))
        .filter(Files::isExecutable)
        .findFirst();
  }
}

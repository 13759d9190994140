package dev.dovetail.exec.function;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class RequiredTextTest {
  @Test
  void findsTheLongestRunOutsideGroups() {
    assertThat(RequiredText.of("[a-z]+/id=(\\d+)")).isEqualTo("/id=");
    assertThat(RequiredText.of("^https?://(?:www\\.example)?")).isEqualTo("http");
    assertThat(RequiredText.of("(a|b)\\.org")).isEqualTo(".org");
  }

  @Test
  void requiresNothingOfSyntaxThatItDoesNotFollow() {
    for (String pattern :
        List.of("abc|d", "(?i)abc", "\\x41bcd", "[a[b]cde]", "[]abc]", "\\Qabc\\E?", "abc{0}")) {
      assertThat(RequiredText.of(pattern)).as(pattern).isEmpty();
    }
  }

  @Test
  void everyTextThatMatchesHoldsIt() {
    Random random = new Random(5);
    List<String> parts =
        List.of(
            "a a a b b ab ba \\. . ? * + {0} {0,2} ( (?: (?! ) ) | [ [^ ] [ab] \\w \\b $"
                .split(" "));
    int checked = 0;
    for (int round = 0; round < 20_000; round++) {
      String pattern = draw(random, parts, 7);
      String required = RequiredText.of(pattern);
      Pattern compiled = required.isEmpty() ? null : compile(pattern);
      for (int i = 0; compiled != null && i < 30; i++) {
        String text = draw(random, List.of("a", "b", "a", "b", "."), 10);
        if (compiled.matcher(text).find()) {
          assertThat(text).as(pattern).contains(required);
          checked++;
        }
      }
    }
    assertThat(checked).isGreaterThan(500);
  }

  private static Pattern compile(String pattern) {
    try {
      return Pattern.compile(RegexSyntax.toJava(pattern, false));
    } catch (PatternSyntaxException e) {
      return null;
    }
  }

  private static String draw(Random random, List<String> parts, int count) {
    return random.ints(count, 0, parts.size()).mapToObj(parts::get).collect(Collectors.joining());
  }
}

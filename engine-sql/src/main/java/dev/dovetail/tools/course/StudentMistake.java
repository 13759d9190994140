package dev.dovetail.tools.course;

import java.util.Arrays;

/** Something that is wrong with a student's code, in words for the student. */
public final class StudentMistake extends RuntimeException {
  private static final long serialVersionUID = 1;

  StudentMistake(String message) {
    super(message);
  }

  /** For an exception from the student's code, with the line in it that the exception passed. */
  static StudentMistake threw(Throwable thrown, Class<?> student) {
    String place =
        Arrays.stream(thrown.getStackTrace())
            .filter(frame -> frame.getClassName().startsWith(student.getName()))
            .findFirst()
            .map(frame -> " at line " + frame.getLineNumber())
            .orElse("");
    return new StudentMistake(student.getSimpleName() + " threw " + thrown + place);
  }
}

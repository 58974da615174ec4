package io.rdmaconnect.compatibility;

import io.rdmaconnect.formats.Sample;
import io.rdmaconnect.transport.Inbound;
import japicmp.cmp.JApiCmpArchive;
import japicmp.cmp.JarArchiveComparator;
import japicmp.cmp.JarArchiveComparatorOptions;
import japicmp.model.AccessModifier;
import japicmp.model.JApiBehavior;
import japicmp.model.JApiClass;
import japicmp.model.JApiCompatibility;
import japicmp.model.JApiCompatibilityChangeType;
import japicmp.model.JApiField;
import japicmp.model.JApiParameter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.reflect.Modifier;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import javassist.CtClass;

/** The public types of the two promised packages, and japicmp's verdict on two versions of them. */
final class JavaApi {
  private JavaApi() {}

  /** The class files of those types on this class path, by their names in a jar. */
  static Map<String, byte[]> classFiles() throws Exception {
    Map<String, byte[]> classes = new TreeMap<>();
    for (Class<?> member : List.of(Inbound.class, Sample.class)) {
      Path home = Path.of(member.getProtectionDomain().getCodeSource().getLocation().toURI());
      // Maven gives a folder up to the phase "test", and a jar from "package" on.
      try (FileSystem jar = Files.isDirectory(home) ? null : FileSystems.newFileSystem(home)) {
        addPackage(jar == null ? home : jar.getPath("/"), member.getPackageName(), classes);
      }
    }
    return classes;
  }

  private static void addPackage(Path root, String name, Map<String, byte[]> classes)
      throws Exception {
    String folder = name.replace('.', '/');
    try (Stream<Path> files = Files.list(root.resolve(folder))) {
      for (Path file : files.filter(each -> each.toString().endsWith(".class")).toList()) {
        String type = name + "." + file.getFileName().toString().replace(".class", "");
        if (isVisible(Class.forName(type, false, JavaApi.class.getClassLoader()))) {
          classes.put(folder + "/" + file.getFileName(), Files.readAllBytes(file));
        }
      }
    }
  }

  private static boolean isVisible(Class<?> type) {
    return isVisible(type.getModifiers())
        && (type.getEnclosingClass() == null || isVisible(type.getEnclosingClass()));
  }

  private static boolean isVisible(int modifiers) {
    return Modifier.isPublic(modifiers) || Modifier.isProtected(modifiers);
  }

  /** The same classes always give the same bytes. */
  static byte[] jar(Map<String, byte[]> classFiles) throws IOException {
    var bytes = new ByteArrayOutputStream();
    try (var jar = new ZipOutputStream(bytes)) {
      for (var file : classFiles.entrySet()) {
        var entry = new ZipEntry(file.getKey());
        entry.setTimeLocal(LocalDateTime.of(2000, 1, 1, 0, 0));
        jar.putNextEntry(entry);
        jar.write(file.getValue());
      }
    }
    return bytes.toByteArray();
  }

  /** Each change that would break a user's compiled code or source. */
  static List<String> breaks(byte[] releasedJar, byte[] todaysJar) {
    var options = new JarArchiveComparatorOptions();
    options.setAccessModifier(AccessModifier.PROTECTED);
    options.setClassPathMode(JarArchiveComparatorOptions.ClassPathMode.TWO_SEPARATE_CLASSPATHS);
    options.setNoAnnotations(true);
    List<String> breaks = new ArrayList<>();
    for (JApiClass type :
        new JarArchiveComparator(options)
            .compare(
                new JApiCmpArchive(releasedJar, "1", "released"),
                new JApiCmpArchive(todaysJar, "2", "today"))) {
      type.getOldClass().ifPresent(released -> addBreaks(type, released, breaks));
    }
    return breaks;
  }

  private static void addBreaks(JApiClass type, CtClass released, List<String> breaks) {
    // Users cannot subclass a class with no constructor for them, so it may gain abstract methods.
    boolean closed = !released.isInterface() && !hasVisibleConstructor(released);
    BiConsumer<String, JApiCompatibility> judge =
        (part, verdict) ->
            verdict.getCompatibilityChanges().stream()
                .filter(change -> !change.isBinaryCompatible() || !change.isSourceCompatible())
                .filter(change -> !(closed && addsAnAbstractMethod(change.getType())))
                .forEach(change -> breaks.add(part + ": " + change.getType()));
    String name = type.getFullyQualifiedName();
    judge.accept(name, type);
    if (type.getNewClass().isEmpty()) {
      return;
    }
    judge.accept(name, type.getSuperclass());
    type.getInterfaces()
        .forEach(it -> judge.accept(name + " as " + it.getFullyQualifiedName(), it));
    type.getConstructors().stream()
        .filter(
            it -> it.getOldConstructor().filter(old -> isVisible(old.getModifiers())).isPresent())
        .forEach(it -> judge.accept(name + parameters(it), it));
    type.getMethods().forEach(it -> judge.accept(name + "." + it.getName() + parameters(it), it));
    for (JApiField field : type.getFields()) {
      judge.accept(name + "." + field.getName(), field);
      if (changedItsConstant(field)) {
        breaks.add(name + "." + field.getName() + ": CONSTANT_VALUE_CHANGED");
      }
    }
  }

  private static boolean hasVisibleConstructor(CtClass type) {
    return Stream.of(type.getDeclaredConstructors()).anyMatch(it -> isVisible(it.getModifiers()));
  }

  private static boolean addsAnAbstractMethod(JApiCompatibilityChangeType change) {
    return change.name().startsWith("METHOD_ABSTRACT_ADDED");
  }

  /** japicmp ignores this, but the compiler has copied the value into users' code. */
  private static boolean changedItsConstant(JApiField field) {
    Object released = field.getOldFieldOptional().map(it -> it.getConstantValue()).orElse(null);
    return released != null
        && field
            .getNewFieldOptional()
            .filter(it -> !Objects.equals(released, it.getConstantValue()))
            .isPresent();
  }

  private static String parameters(JApiBehavior member) {
    List<String> types = member.getParameters().stream().map(JApiParameter::getType).toList();
    return "(" + String.join(", ", types) + ")";
  }
}

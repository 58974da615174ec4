package io.rdmaconnect.compatibility;

import static java.lang.reflect.Modifier.ABSTRACT;
import static java.lang.reflect.Modifier.PUBLIC;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import javassist.ClassPool;
import javassist.CtClass;
import javassist.CtField;
import javassist.CtNewMethod;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.ThrowingConsumer;

/** Edits today's class files, to show that the comparison tells a break from an addition. */
class JavaApiTest {
  @Test
  void namesWhatWentOrChangedAndPassesAdditions() throws Throwable {
    Map<String, byte[]> before = JavaApi.classFiles();
    // Users have no constructor for this class, so it may gain abstract methods.
    edit(before, "formats/SampleWriter", type -> type.setModifiers(PUBLIC | ABSTRACT));
    Map<String, byte[]> after = new TreeMap<>(before);
    after.remove("io/rdmaconnect/formats/AvroNames.class");
    edit(after, "transport/Cidr", type -> type.removeMethod(type.getDeclaredMethod("contains")));
    edit(after, "transport/InboundHandler", JavaApiTest::addAbstractMethod);
    edit(after, "formats/SampleWriter", JavaApiTest::addAbstractMethod);
    edit(
        after,
        "formats/Sample",
        type -> {
          type.addMethod(CtNewMethod.make("public void added() {}", type));
          type.removeField(type.getField("MAX_VALUES"));
          type.addField(CtField.make("public static final int MAX_VALUES = 1;", type));
        });

    List<String> breaks = JavaApi.breaks(JavaApi.jar(before), JavaApi.jar(after));

    assertThat(breaks)
        .contains(
            "io.rdmaconnect.formats.AvroNames: CLASS_REMOVED",
            "io.rdmaconnect.formats.Sample.MAX_VALUES: CONSTANT_VALUE_CHANGED",
            "io.rdmaconnect.transport.Cidr.contains(java.net.InetAddress): METHOD_REMOVED",
            "io.rdmaconnect.transport.InboundHandler.added(): METHOD_ADDED_TO_INTERFACE")
        .noneMatch(each -> each.contains("SampleWriter") || each.contains("Sample.added"));
  }

  private static void addAbstractMethod(CtClass type) throws Exception {
    type.addMethod(CtNewMethod.abstractMethod(CtClass.voidType, "added", null, null, type));
  }

  private static void edit(Map<String, byte[]> classes, String name, ThrowingConsumer<CtClass> edit)
      throws Throwable {
    String file = "io/rdmaconnect/" + name + ".class";
    CtClass type = new ClassPool(true).makeClass(new ByteArrayInputStream(classes.get(file)));
    edit.accept(type);
    classes.put(file, type.toBytecode());
  }
}
